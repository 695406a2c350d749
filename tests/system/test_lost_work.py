"""A worker that is slow or cut off never makes a run say that there is no evidence."""

import asyncio
import time
from collections import Counter
from pathlib import Path

import pytest
from aiohttp import web

from benchmarks.closed_web.meter import http_error
from benchmarks.support.servers import until
from briefwire.bus import clock, streams
from briefwire.bus.heartbeats import Heartbeat, Heartbeats
from briefwire.bus.subjects import SHARED, Address
from briefwire.checking.verify import verify
from briefwire.cli.result import result_lines
from briefwire.errors import Unavailable
from briefwire.pipeline.state import RunState
from briefwire.schemas.events import ContentFetched, ResearchAccepted, UrlsSelected
from briefwire.schemas.page import SourceProfile
from briefwire.services import PIPELINE
from briefwire.services.reporter.research import load_research
from briefwire.web.fetch import Fetcher
from tests.support.files import pdf
from tests.support.scripts import quotes

TOPIC = "Norvik ferry fares"


def assert_owns_up(briefing, cause):
    said = "\n".join(result_lines(briefing))
    assert (briefing.status, briefing.answered, verify(briefing)) == ("failed", None, [])
    assert "Briefwire lost some of its own work" in said and cause in said
    assert "no evidence" not in said.lower()
    assert cause in briefing.process.review.weakness


@pytest.mark.parametrize(
    ("absent", "cause"),
    [("searchers", "no searcher for searxng"), ("fetcher", "no worker that reads pages")],
)
async def test_a_round_that_went_on_without_a_worker_says_so(system, setenv, absent, cause):
    setenv(worker_timeout=0.5)
    await system.start([name for name in PIPELINE if name != absent])

    assert_owns_up(await system.research(rounds=1), cause)


async def test_a_run_that_saw_no_searcher_says_so(system, setenv, monkeypatch):
    setenv(worker_timeout=0.5)
    monkeypatch.delenv("BRIEFWIRE_SOURCES")
    await system.start([name for name in PIPELINE if name != "searchers"])

    assert_owns_up(await system.research(rounds=1), "no searcher was running")


async def test_pages_that_our_own_step_failed_on_are_lost_work(system, monkeypatch):
    monkeypatch.setattr("briefwire.services.synthesizer.handlers.extracted_from", None)
    monkeypatch.setattr("briefwire.bus.dispatch.MOST_ERRORS", 1)

    assert_owns_up(await system.research(rounds=1), "the step extract failed")


@pytest.mark.parametrize("source", ["searxng", "documents"])
async def test_files_that_our_parser_had_no_time_for_are_lost_work(system, setenv, source):
    setenv(parse_timeout=0.0001)
    Path("fares.pdf").write_bytes(pdf(["A Norvik ferry fare is 4 euros."]))
    given = {"documents": ["fares.pdf"]} if source == "documents" else {}

    briefing = await system.research(rounds=1, sources=[source], **given)

    assert_owns_up(briefing, "BRIEFWIRE_PARSE_TIMEOUT")


async def test_a_run_whose_time_ran_out_waiting_for_a_worker_does_not_say_no_evidence(system):
    await system.start([name for name in PIPELINE if name != "fetcher"])

    said = "\n".join(result_lines(await system.research(timeout=1)))

    assert "time limit" in said and "no evidence" not in said.lower()


async def test_searches_that_the_source_refused_are_still_no_evidence(system, closed_web):
    async def refuse(_):
        raise http_error(web.HTTPBadRequest, "no")

    closed_web.meter.intercept = refuse

    briefing = await system.research(rounds=1)

    assert (briefing.status, briefing.process.setbacks) == ("no_evidence", ())


@pytest.mark.parametrize("kind", ["search", "page"])
async def test_a_time_limit_that_passed_while_the_worker_was_held_up_costs_nothing(
    system, closed_web, setenv, monkeypatch, kind
):
    setenv({f"BRIEFWIRE_{'SEARCH' if kind == 'search' else 'FETCH'}_TIMEOUT": 1})
    monkeypatch.setattr(clock, "ASLEEP_SECONDS", 0.5)
    tries = Counter()

    async def hold_up_twice(request):
        tries[request.input] += 1
        if request.kind == kind and tries[request.input] <= 2:
            time.sleep(0.6)
            await asyncio.Event().wait()

    closed_web.meter.intercept = hold_up_twice

    briefing = await system.research(TOPIC, rounds=1, max_sources=1)

    assert {search.outcome for search in briefing.process.searches} == {"found"}
    assert not any(page.problem for page in briefing.consulted) and "euros" in quotes(briefing)


@pytest.mark.parametrize(("load", "pause"), [(0, 0.07), (1000, 0)], ids=["worker", "machine"])
async def test_a_page_is_no_straggler_because_we_were_busy(
    system, closed_web, setenv, monkeypatch, load, pause
):
    setenv(straggler_grace=1)
    monkeypatch.setattr("os.getloadavg", lambda: (load, load, load))

    fetched, download = str(Address(ContentFetched.name)), Fetcher.fetch

    async def after_the_other(fetcher, url, **options):
        if url.endswith("fares"):
            await until(lambda: system.bus.subjects(streams.EVENTS, fetched))
        return await download(fetcher, url, **options)

    async def outlast_the_grace(request):
        if request.input == "fares":
            for _ in range(42):
                time.sleep(pause)
                await asyncio.sleep(0 if pause else 0.05)

    closed_web.meter.intercept = outlast_the_grace
    monkeypatch.setattr(Fetcher, "fetch", after_the_other)

    assert "14 euros" in quotes(await system.research(TOPIC, rounds=1, max_sources=2))


async def test_admission_waits_for_a_searcher_whose_heartbeat_is_late(system, monkeypatch):
    late = Heartbeat(source=SourceProfile(name="searxng"))
    await Heartbeats(system.bus, SHARED).renew("search-searxng", late, -1)
    monkeypatch.delenv("BRIEFWIRE_SOURCES")
    await system.start(sources=["documents"])
    log = await system.log(await system.submit(rounds=1))

    async def was_considered():
        info = await system.bus.jetstream.consumer_info(streams.EVENTS, "shared-admit")
        return info.delivered.consumer_seq > 1 or await log.has(ResearchAccepted)

    await until(was_considered)
    await system.start(["searchers"], sources=["searxng"])

    assert "14 euros" in quotes(await system.client.wait(log.run))


async def test_no_briefing_is_made_from_a_node_that_has_only_part_of_the_log(system):
    log = await system.log((await system.research(rounds=1)).run)
    whole = await RunState.of(log)
    behind = RunState(whole.events[: whole.events.index(whole.get(UrlsSelected, 1))])

    with pytest.raises(Unavailable, match="behind"):
        await load_research(behind, log, None)
