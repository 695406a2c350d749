"""Batches of runs submitted at once: do all finish, and does anything grow from batch to batch?"""

import asyncio
import time
from collections import Counter

import psutil

from benchmarks.closed_web.server import ClosedWeb
from benchmarks.fleet import Fleet, running_fleet
from benchmarks.workload import Workload, arguments
from briefwire.bus import streams

MB = 2**20


def processes(fleet: Fleet) -> dict[str, psutil.Process]:
    server = psutil.Process(fleet.servers[0].process.pid)
    return {worker.service: worker.process for worker in fleet.workers} | {"server": server}


def megabytes(process: psutil.Process) -> int:
    """With its parsers."""
    return sum(one.memory_info().rss for one in (process, *process.children())) // MB


async def watch_memory(fleet: Fleet, peaks: Counter) -> None:
    while True:
        peaks |= Counter({name: megabytes(one) for name, one in processes(fleet).items()})
        await asyncio.sleep(1)


async def batch(fleet: Fleet, topics: list[str], pages: int) -> Counter:
    statuses = Counter[str]()
    for run in await fleet.submit_all(topics, depth="quick", max_sources=pages):
        while not (info := await fleet.client.status(run)).ended:
            await asyncio.sleep(0.5)
        statuses[info.status] += 1
    return statuses


async def measure(work: Workload, runs: int, at_once: int, pages: int) -> None:
    async with (
        ClosedWeb(work.documents).running() as web,
        running_fleet(web.environment()) as fleet,
        asyncio.TaskGroup() as group,
    ):
        peaks = Counter[str]()
        watching = group.create_task(watch_memory(fleet, peaks))
        for done in range(at_once, runs + 1, at_once):
            began = time.monotonic()
            statuses = await batch(fleet, work.topics(at_once), pages)
            seconds = time.monotonic() - began
            web.meter.reset()
            consumers = len(await fleet.bus.jetstream.consumers_info(streams.EVENTS))
            print(f"{done} runs: {dict(statuses)} in {seconds:.0f} s; {consumers} consumers")
            for name, one in processes(fleet).items():
                print(
                    f"  {name:12} {megabytes(one):4} MB (peak {peaks[name]:4})"
                    f" {one.num_fds():4} open files {sum(one.cpu_times()[:2]):7.1f} s of CPU",
                    flush=True,
                )
        watching.cancel()


if __name__ == "__main__":
    parser = arguments(__doc__, runs=1000)
    parser.add_argument("--at-once", type=int, default=200)
    parser.add_argument("--pages", type=int, default=12, help="that each run reads")
    given = parser.parse_args()
    asyncio.run(
        measure(Workload.of(given.data), given.runs, min(given.at_once, given.runs), given.pages)
    )
