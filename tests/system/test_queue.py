"""Runs from the bare subject, and the queue that they wait in."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.closed_web.meter import Hold
from benchmarks.support.corpus import TOPIC
from benchmarks.support.servers import until
from briefwire.bus import streams
from briefwire.bus.consumer import Delivery
from briefwire.errors import Full, UsageError
from briefwire.pipeline.envelopes import unwrap
from briefwire.pipeline.queue import run_id
from briefwire.runs.status import describe_run
from briefwire.schemas.events import ResearchAccepted, ResearchEnded


@pytest.fixture(autouse=True)
def quick_watch(monkeypatch):
    monkeypatch.setattr("briefwire.services.planner.admission.WATCH_SECONDS", 0.1)


async def send(system, body, headers=None):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    await system.bus.put(streams.RESEARCH_INTAKE, data, headers)


async def taken_in(system):
    async def is_empty():
        return not await system.bus.subjects(streams.INTAKE, ">")

    await until(is_empty, 20)
    return await system.client.runs(limit=50)


async def statuses(system, runs):
    return [(await describe_run(await system.log(run))).status for run in runs]


async def until_statuses(system, runs, *expected):
    async def match():
        return tuple(await statuses(system, runs)) == expected

    await until(match, 20)


async def test_a_request_waits_for_services_that_start_later_in_any_order(system):
    await send(system, {"topic": TOPIC, "id": "mine", "rounds": 1})

    for service in ("reporter", "planner", "synthesizer", "fetcher", "searchers"):
        await system.start([service])
    await taken_in(system)

    assert (await system.client.wait(run_id("mine"))).status == "complete"


async def test_a_repeat_is_the_same_run_in_every_kind_of_envelope(system):
    await system.start(["planner"])
    event = {"specversion": "1.0", "source": "/crm", "type": "research.requested"}
    encoded = base64.b64encode(b'{"topic": "base64"}').decode()
    for _ in range(2):
        await send(system, {"topic": "plain", "id": "a.b *>"})
        await send(system, {**event, "id": "1", "data": {"topic": "structured"}})
        await send(system, {**event, "id": "2", "data_base64": encoded})
        await send(system, {"topic": "binary"}, {"ce-id": "3", "ce-source": "/crm"})
        await send(system, {"topic": "no id"})

    topics = sorted(info.topic for info in await taken_in(system))

    assert topics == ["base64", "binary", "no id", "no id", "plain", "structured"]


async def test_a_malformed_request_is_kept_as_rejected_with_its_reason(system):
    await system.start(["planner", "searchers"])
    bad = {
        "not JSON": b"\xff{",
        "must be a JSON object": [1],
        "topic: is empty": {"topic": " "},
        "api_key: is not a known field": {"topic": "t", "api_key": "hunter2"},
        "over the limit": {"topic": "t" * 300_000},
        "'nowhere' is unknown": {"topic": "t", "sources": ["nowhere"]},
        "not base64": {"specversion": "1.0", "data_base64": 7},
        "unicode": b'{"topic": "\\ud800 t", "id": "\\ud800"}',
        "recursion": b"[" * 100_000,
    }
    for body in bad.values():
        await send(system, body)

    async def all_ended():
        runs = await taken_in(system)
        return all(info.ended for info in runs) and runs[::-1]

    for reason, info in zip(bad, await until(all_ended), strict=True):
        assert info.rejected and reason in info.reason
        assert "hunter2" not in info.model_dump_json()


json_values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["specversion", "id", "data", "data_base64"]), inner)
    ),
    max_leaves=6,
)


@given(st.binary() | json_values.map(lambda value: json.dumps(value).encode()))
def test_any_message_gives_fields_or_a_reason(data):
    try:
        fields, _ = unwrap(Delivery("", data, {}, 1, None, False))
    except UsageError as error:
        assert str(error)
    else:
        assert isinstance(fields, dict)


async def test_runs_over_the_cap_wait_in_order_off_the_clock(system, closed_web, setenv):
    setenv(max_active_runs=2, max_queued_runs=2)
    hold = Hold(closed_web.meter, lambda request: request.kind == "search")
    await system.start()
    await system.start(["planner"])
    runs = [await system.submit(fresh=True, rounds=1, max_sources=1) for _ in range(2)]
    await until_statuses(system, runs, "running", "running")
    runs += [await system.submit(fresh=True, rounds=1, max_sources=1) for _ in range(2)]

    with pytest.raises(Full, match="BRIEFWIRE_MAX_QUEUED_RUNS"):
        await system.submit(fresh=True)
    await send(system, {"topic": "one too many"})
    assert "the queue is full" in (await taken_in(system))[0].reason
    assert await statuses(system, runs) == ["running", "running", "queued", "queued"]

    await system.client.cancel(runs[0])
    await until_statuses(system, runs, "cancelled", "running", "running", "queued")
    ended = await (await system.log(runs[0])).get(ResearchEnded)
    hold.release()
    last = await system.client.wait(runs[3])
    log = await system.log(runs[3])
    accepted, finished = await log.get(ResearchAccepted), await log.get(ResearchEnded)
    assert accepted.at > ended.at
    assert last.process.seconds <= (finished.at - accepted.at).total_seconds() + 0.05


async def test_cancelling_and_deleting_free_places_and_disturb_no_other_run(
    system, closed_web, setenv
):
    setenv(max_active_runs=1)
    hold = Hold(closed_web.meter, lambda request: request.kind == "search")
    active, *queued, last = [await system.submit(fresh=True, rounds=1) for _ in range(5)]
    await hold.reached()

    await system.client.cancel(queued[0])
    assert (await system.client.wait(queued[0])).status == "cancelled"
    await system.client.delete(queued[1])
    await system.client.delete(active)
    await until_statuses(system, [queued[2], last], "running", "queued")
    await system.client.delete(queued[2])
    await until_statuses(system, [last], "running")
    hold.release()

    assert (await system.client.wait(last)).status == "complete"


async def test_a_nearly_full_store_takes_no_new_run(system, setenv):
    setenv(max_store_gb=1e-6)
    await system.start(["planner"])

    with pytest.raises(Full, match="BRIEFWIRE_MAX_STORE_GB"):
        await system.submit()
