"""Real commands on one data folder, interrupted and killed."""

import asyncio
import re
import signal
from contextlib import suppress

import psutil
import pytest

from benchmarks.closed_web.meter import Hold
from benchmarks.closed_web.server import ClosedWeb
from benchmarks.support import corpus
from benchmarks.support.corpus import TOPIC
from benchmarks.support.servers import until

RESEARCH = ("research", TOPIC, "--rounds", 1, "--max-sources", 2, "--json")


pytestmark = pytest.mark.usefixtures("cold_starts")


def run_of(said):
    return re.search(r"Run (\w{16})", said)[1]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def runs_a_server(command):
    """By name, since libraries start short-lived children too."""
    for child in psutil.Process(command.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "nats-server" in child.name() and "--config" in child.cmdline():
                return True
    return False


async def test_the_same_command_resumes_after_ctrl_c_and_a_kill(closed_web, briefwire):
    hold = Hold(closed_web.meter, lambda request: request.kind == "page")
    first = await briefwire.start(*RESEARCH)
    await hold.reached(2)
    searches = len(closed_web.meter.of("search"))

    first.process.send_signal(signal.SIGINT)

    interrupted = await first.result()
    assert interrupted.code == 1 and "Traceback" not in interrupted.err
    assert "is saved: run the same command to resume it" in interrupted.err

    second = await briefwire.start(*RESEARCH)
    await hold.reached(4)
    children = psutil.Process(second.process.pid).children(recursive=True)
    assert runs_a_server(second)
    await second.kill()
    await until(lambda: all(map(is_gone, children)), 20)
    hold.release()

    resumed = await briefwire(*RESEARCH)
    assert (resumed.code, resumed.briefing["status"]) == (0, "complete")
    assert resumed.briefing["run"] == run_of(interrupted.err)
    assert len(closed_web.meter.of("search")) == searches


async def test_a_command_finishes_the_run_of_its_killed_twin(closed_web, briefwire):
    hold = Hold(closed_web.meter, lambda request: request.kind == "page")
    owner = await briefwire.start(*RESEARCH)
    await hold.reached(2)
    twin = await briefwire.start(*RESEARCH)
    await until(lambda: "reading 2 pages" in twin.err)
    assert len(hold.held) == 2

    await owner.kill()
    hold.release()

    result = await twin.result()
    assert (result.code, result.briefing["run"]) == (0, run_of(owner.err))


async def test_two_commands_keep_to_their_own_models_and_outlive_each_other(closed_web, briefwire):
    async with ClosedWeb(corpus.documents()).running() as other:
        webs = {"Aardvark": closed_web, "Zebu": other}
        holds = [Hold(web.meter, lambda request: request.kind == "search") for web in webs.values()]
        commands = [
            await briefwire.start(*RESEARCH, "--focus", word, env=web.environment())
            for word, web in webs.items()
        ]
        await asyncio.gather(*(hold.reached() for hold in holds))
        owns_server = [runs_a_server(command) for command in commands]
        assert sorted(owns_server) == [False, True]

        # The owner ends first and takes its server along, in the middle of the other's run.
        for index in (owns_server.index(True), owns_server.index(False)):
            holds[index].release()
            result = await commands[index].result()
            assert (result.code, result.briefing["status"]) == (0, "complete"), result.err

    for word, web in webs.items():
        seen = " ".join(request.input for request in web.meter.of("llm"))
        assert [one for one in webs if one in seen] == [word]
