"""Kills a local command while it reads pages, and times the same command until it reads again."""

import asyncio
import contextlib
import os
import statistics
import tempfile
import time
from unittest import mock

from benchmarks.closed_web.meter import Hold
from benchmarks.closed_web.server import ClosedWeb
from benchmarks.fleet import without_settings
from benchmarks.support.commands import Commands
from benchmarks.workload import Workload, arguments, print_figures


async def resume(web: ClosedWeb, commands: Commands, topic: str) -> tuple[float, int]:
    """The seconds until it was back at work, and how many paid calls it made a second time."""
    command = ("research", topic, "--depth", "quick")
    with tempfile.TemporaryDirectory() as folder:
        where = {"cwd": folder, "env": {"BRIEFWIRE_HOME": folder}}
        web.meter.reset()
        for _ in range(2):
            hold = Hold(web.meter, lambda request: request.kind == "page")
            began, running = time.time(), await commands.start(*command, **where)
            await hold.reached()
            await running.kill()
        hold.release()
        assert (result := await commands(*command, **where)).code == 0, result.err
    paid = [request.input for request in web.meter.requests if request.kind != "page"]
    return hold.held[0].start - began, len(paid) - len(set(paid))


async def measure(work: Workload, runs: int) -> dict[str, object]:
    async with ClosedWeb(work.documents).running() as web, contextlib.aclosing(Commands()) as run:
        with mock.patch.dict(os.environ, without_settings() | web.environment(), clear=True):
            trials = [await resume(web, run, topic) for topic in work.topics(runs)]
    seconds, repeats = zip(*trials, strict=True)
    return {
        "median_seconds_to_resume": round(statistics.median(seconds), 1),
        "most_seconds_to_resume": round(max(seconds), 1),
        "calls_paid_again": sum(repeats),
    }


if __name__ == "__main__":
    given = arguments(__doc__, runs=5).parse_args()
    print_figures(asyncio.run(measure(Workload.of(given.data), given.runs)))
