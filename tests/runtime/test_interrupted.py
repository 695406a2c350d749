"""Runs whose process died or slept."""

import asyncio
import re
import signal

import psutil
import pytest
from playwright.async_api import expect

from benchmarks.closed_web.meter import Hold
from benchmarks.support.corpus import TOPIC
from benchmarks.support.servers import until
from tests.support.gateway import Caller

RESEARCH = ("research", TOPIC, "--rounds", 1, "--max-sources", 2, "--json")

expect.set_options(timeout=30_000)


@pytest.fixture
def hold(closed_web):
    return Hold(closed_web.meter, lambda request: request.kind == "page")


@pytest.fixture
def held_run(briefwire, hold):
    """Starts a command, and gives it and its run once it waits for its pages."""

    async def start(*options):
        before = len(hold.held)
        command = await briefwire.start(*RESEARCH, *options)
        await hold.reached(before + 2)
        return command, re.search(r"Run (\w{16})", command.err)[1]

    return start


async def served(briefwire):
    command = await briefwire.start("serve", "--port", 0)
    return (await until(lambda: re.search(r'is at (\S+)"', command.err)))[1]


async def test_a_killed_run_is_shown_as_interrupted_and_resumed(briefwire, held_run, hold):
    command, run = await held_run()
    assert "running" in (await briefwire("runs", "list")).out
    await command.kill()

    assert "interrupted" in (await briefwire("runs", "list")).out
    hold.release()
    resumed = (await briefwire("runs", "resume", run, "--json")).briefing

    assert (resumed["run"], resumed["status"]) == (run, "complete")


async def test_a_run_is_not_resumed_on_other_terms(model, briefwire, held_run):
    command, run = await held_run()
    await command.kill()

    result = await briefwire("runs", "resume", run, env={"BRIEFWIRE_MODEL": "openai/another"})

    assert result.code == 1 and "began with openai/stand-in" in result.err
    barred = await briefwire("runs", "resume", run, env={"BRIEFWIRE_SOURCES": "documents"})
    assert barred.code == 1 and "began with searxng" in barred.err
    assert "Cancelled" in (await briefwire("runs", "cancel", run)).err


async def test_the_gateway_cancels_and_deletes_interrupted_runs(briefwire, held_run):
    async with Caller(base_url=await served(briefwire), timeout=60) as http:
        runs = []
        for focus in ("fares", "passes"):
            command, run = await held_run("--focus", focus)
            await command.kill()
            runs.append(run)

        await http.post(f"/api/runs/{runs[0]}/cancel")
        assert (await http.status(runs[0]))["status"] == "cancelled"
        assert (await http.status(runs[1]))["status"] == "interrupted"
        await http.delete(f"/api/runs/{runs[1]}")
        assert [one["run"] for one in (await http.get("/api/runs")).json()["runs"]] == runs[:1]


async def test_the_page_sees_a_run_die_and_resumes_it(briefwire, held_run, hold, visit, look):
    url = await served(briefwire)
    command, run = await held_run()
    tab = await visit(f"{url}/runs/{run}")
    await expect(tab.page.locator("#stage")).to_have_text("Reading")

    await command.kill()

    await expect(tab.page.locator("#stage")).to_have_text("Interrupted")
    await look(tab, "interrupted")
    hold.release()
    await tab.page.get_by_role("button", name="Resume").click()
    await expect(tab.page.locator("#stage")).to_have_text("Complete")


async def test_time_asleep_does_not_count(cold_starts, held_run, hold, setenv):
    setenv(fetch_timeout=8)
    command, _ = await held_run("--timeout", "10s")
    process = psutil.Process(command.process.pid)
    laptop = [process, *process.children(recursive=True)]

    for one in laptop:
        one.send_signal(signal.SIGSTOP)
    await asyncio.sleep(11)
    for one in laptop:
        one.send_signal(signal.SIGCONT)
    await asyncio.sleep(1)
    hold.release()

    briefing = (await command.result()).briefing
    assert briefing["status"] == "complete" and briefing["process"]["pages_read"] == 2
