"""Timeouts, cancellations and deletions, and replaying what they leave."""

import pytest

from benchmarks.closed_web.meter import Hold
from benchmarks.support.servers import until
from briefwire.errors import UnknownRun
from briefwire.schemas.events import FindingsExtracted
from briefwire.services.reporter.report import replay
from tests.support.bus import remains_of, settled


async def held_at_one_page(system, closed_web, setenv, **options):
    """A run that has findings, and cannot finish."""
    setenv(straggler_grace=600)
    hold = Hold(closed_web.meter, lambda request: request.input == "passes")
    run = await system.submit(**options)

    async def has_findings():
        extracted = (await system.history(run)).all(FindingsExtracted)
        return any(event.extraction.findings for event in extracted)

    await hold.reached()
    await until(has_findings)
    return run, hold


async def replayed(system, run):
    return (await replay(await system.log(run))).model_dump_json()


async def test_a_cancelled_run_keeps_what_it_found_and_replays(system, closed_web, setenv):
    run, hold = await held_at_one_page(system, closed_web, setenv)

    await system.client.cancel(run)

    briefing = await system.client.wait(run)
    assert briefing.status == "cancelled" and briefing.evidence
    hold.release()
    await settled(system.bus, "read-web")
    assert await replayed(system, run) == briefing.model_dump_json()


async def test_a_run_that_times_out_keeps_what_it_found(system, closed_web, documents):
    Hold(closed_web.meter, lambda request: request.kind == "page")
    await system.research(documents=documents, sources="documents", rounds=1, fresh=True)

    briefing = await system.research(documents=documents, timeout="2s", fresh=True)

    assert briefing.status == "partial" and briefing.evidence
    assert "time limit of 2 s" in (await system.client.status(briefing.run)).reason


async def test_a_written_briefing_replays_to_identical_json_with_no_call(system, model):
    model.refusals = {"llm": 0.1}
    briefing = await system.research(max_sources=3, rounds=2)
    requests, stored = len(model.requests), await remains_of(system.bus, briefing.run)

    assert await replayed(system, briefing.run) == briefing.model_dump_json()
    assert len(model.requests) == requests
    assert await remains_of(system.bus, briefing.run) == stored


async def test_deleting_a_busy_run_leaves_only_its_end(system, closed_web, setenv):
    run, hold = await held_at_one_page(system, closed_web, setenv)

    await system.client.delete(run)
    hold.release()
    await until(lambda: hold.held[0].outcome == "ok")
    other = await system.research(fresh=True, rounds=1)

    async def only_the_end_is_left():
        return await remains_of(system.bus, run) == [f"briefwire.research.ended.{run}.shared.0._"]

    await until(only_the_end_is_left, 10)
    assert other.status == "complete"
    with pytest.raises(UnknownRun):
        await system.client.status(run)
