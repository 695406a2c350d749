import asyncio
import shutil

import pytest

from benchmarks.support.servers import NatsServer, until
from briefwire.bus import dispatch
from briefwire.bus.handlers import BadWiring, Later, check_wiring, handler
from briefwire.bus.subjects import SHARED
from briefwire.bus.worker import Workload, working
from briefwire.pipeline.state import RunState
from briefwire.runtime.connect import open_bus
from briefwire.runtime.hosting import ENTRIES, RECORDS
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal_events import AttemptFailed, ResearchRequested, StopRequested
from briefwire.services import all_handlers
from briefwire.settings import load_settings
from tests.support.bus import put_raw, remains_of, requested, settled, worker


@handler(ResearchRequested, ResearchEnded)
async def finish(event, log, _):
    if event.request.topic == "poison":
        raise ZeroDivisionError("a bug")
    await log.publish(ResearchEnded(status="complete"))


async def attempts(log):
    return [a for a in (await RunState.of(log)).all(AttemptFailed) if a.cause == "error"]


async def test_poison_is_recorded_and_stops_only_its_own_run(bus):
    poisoned, sound = await requested(bus, "poison"), await requested(bus, number=2)
    await bus.put("briefwire.research.requested.a.shared.not-a-round._", b"{}")

    async with worker(bus, finish):
        await settled(bus, "finish")

    assert await sound.has(ResearchEnded)
    assert [a.reason for a in await attempts(poisoned)] == ["ZeroDivisionError: a bug"] * 3
    assert "the step finish failed" in (await poisoned.get(StopRequested)).reason


async def test_a_failed_part_that_cannot_be_published_stops_the_run(bus, monkeypatch):
    monkeypatch.setattr(dispatch, "MOST_ERRORS", 1)

    async def give_up(*_):
        raise RuntimeError("another bug")

    log = await requested(bus, "poison")
    async with worker(bus, handler(ResearchRequested, give_up=give_up)(finish.handle)):
        await settled(bus, "finish")

    assert "a bug" in (await log.get(StopRequested)).reason


async def test_an_event_that_kills_its_worker_is_given_up_and_takes_no_other_with_it(bus):
    in_hand = set()

    @handler(ResearchRequested, ResearchEnded)
    async def deadly(event, log, _):
        in_hand.add(task := asyncio.current_task())
        try:
            if event.request.topic == "poison":
                await asyncio.sleep(0.05)
                for victim in in_hand:
                    victim.cancel()
            await asyncio.sleep(0.6)
        finally:
            in_hand.discard(task)
        await log.publish(ResearchEnded(status="complete"))

    bystander, poisoned = await requested(bus), await requested(bus, "poison", number=2)
    async with worker(bus, deadly):
        await settled(bus, "deadly")

    assert "its worker died each time" in (await poisoned.get(StopRequested)).reason
    assert await bystander.has(ResearchEnded)


@pytest.mark.parametrize("fields", [{"request": {"topic": "ferries"}}, {"request": "changed"}])
async def test_an_event_of_a_newer_version_is_left_for_a_newer_worker(bus, monkeypatch, fields):
    monkeypatch.setattr(dispatch, "NEWER_WORKER_SECONDS", 0.05)
    log, sound = await requested(bus), await requested(bus, number=2)
    await log.erase()
    await put_raw(log, ResearchRequested, {"version": 2, **fields})

    async def is_passed_over():
        info = await bus.jetstream.consumer_info("BRIEFWIRE", "shared-finish")
        return info.delivered.consumer_seq > 4 and info.num_ack_pending == 1

    async with worker(bus, finish):
        await until(is_passed_over)

    assert await sound.has(ResearchEnded)
    assert len(await remains_of(bus, log.run)) == 1


async def test_slow_work_is_kept_in_hand_and_not_given_to_a_replica(bus):
    calls = []

    @handler(ResearchRequested)
    async def slow(event, log, _):
        calls.append(log.run)
        await asyncio.sleep(1.5)

    async with worker(bus, slow, ack_wait=0.6), worker(bus, slow, ack_wait=0.6):
        await requested(bus)
        await settled(bus, "slow")

    assert len(calls) == 1


async def test_a_stopping_worker_finishes_what_it_can_and_hands_back_the_rest(bus):
    begun = []

    @handler(ResearchRequested, ResearchEnded, name="finish")
    async def dawdle(event, log, _):
        begun.append(log.run)
        await asyncio.sleep(float(event.request.topic))
        await log.publish(ResearchEnded(status="partial"))

    short, long = await requested(bus, "0.2"), await requested(bus, "600", number=2)
    async with worker(bus, dawdle, ack_wait=600, drain=0.8):
        await until(lambda: len(begun) == 2)
    async with worker(bus, finish, ack_wait=600):
        await settled(bus, "finish")

    assert [(await log.get(ResearchEnded)).status for log in (short, long)] == [
        "partial",
        "complete",
    ]


async def test_a_timer_outlives_its_worker(bus):
    @handler(ResearchRequested, waits=True, name="finish")
    async def wait(event, log, _):
        waited.set()
        return Later(0.3)

    waited, log = asyncio.Event(), await requested(bus)
    async with worker(bus, wait, drain=5):
        await waited.wait()
    async with worker(bus, finish):
        await settled(bus, "finish")

    assert await log.has(ResearchEnded)


async def test_a_handler_for_ended_runs_skips_deleted_ones_and_fails_alone(bus, monkeypatch):
    monkeypatch.setattr(dispatch, "MOST_ERRORS", 1)
    told = []

    @handler(ResearchEnded, when_ended=True)
    async def tell(event, log, _):
        told.append(log.run)
        raise ConnectionError

    ended, erased, being_deleted = [await requested(bus, number=n) for n in (1, 2, 3)]
    await ended.publish(ResearchEnded(status="complete"))
    await erased.publish(ResearchEnded(status="complete"))
    await erased.erase()
    await being_deleted.publish(ResearchEnded(status="cancelled"))
    async with worker(bus, tell):
        await settled(bus, "tell")

    assert told == [ended.run]
    assert not await ended.has(StopRequested)


async def test_a_loop_that_fails_is_started_again(bus, monkeypatch):
    monkeypatch.setattr("briefwire.bus.worker.RESTART_SECONDS", 0)
    starts = []

    async def loop():
        starts.append(1)
        assert len(starts) == 2

    async with working(bus, SHARED, Workload(loops=[loop]), ack_wait=30, drain=0):
        await until(lambda: len(starts) > 1)

    assert len(starts) == 2


async def test_a_worker_goes_on_when_its_server_comes_back_empty(tmp_path, setenv, monkeypatch):
    monkeypatch.setattr("briefwire.bus.consumer.FETCH_SECONDS", 0.3)
    with NatsServer(tmp_path / "nats") as server:
        setenv(nats_url=server.url)
        async with open_bus(load_settings()) as bus, worker(bus, finish):
            server.kill()
            shutil.rmtree(server.folder / "jetstream")
            server.start()
            log = await requested(bus)

            assert await until(lambda: log.has(ResearchEnded))


def test_wiring_is_refused_without_any_one_service():
    services = all_handlers()
    check_wiring([h for handlers in services.values() for h in handlers], ENTRIES, RECORDS)
    for missing in ("planner", "searchers", "synthesizer", "reporter"):
        rest = [h for name, handlers in services.items() if name != missing for h in handlers]
        with pytest.raises(BadWiring, match=r"nothing handles \w+\.\w+"):
            check_wiring(rest, ENTRIES, RECORDS)


def test_wiring_names_the_handler_that_no_run_can_reach():
    with pytest.raises(BadWiring, match=r"finish waits for research\.requested, which no run"):
        check_wiring([finish], [StopRequested], [StopRequested])
