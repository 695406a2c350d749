import asyncio
import os
import time

import pytest

from benchmarks.support.servers import NatsServer, until
from briefwire.bus import streams
from briefwire.bus.blobs import CHUNK, MissingContent
from briefwire.bus.log import RunLog
from briefwire.bus.rate_limits import Pacer
from briefwire.errors import Failure, Full, Unavailable
from briefwire.runtime.connect import open_bus
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal_events import StopRequested
from briefwire.settings import load_settings
from tests.support.bus import remains_of, requested


@pytest.fixture
def server(tmp_path, setenv):
    with NatsServer(tmp_path / "nats", jetstream={"max_file_store": 2_000_000}) as running:
        setenv(nats_url=running.url)
        yield running


def stop(reason):
    return StopRequested(ending="failed", reason=reason)


async def test_racing_writers_all_go_on_with_one_event(bus):
    log = await requested(bus)

    counted = await asyncio.gather(*(log.publish(stop(str(n))) for n in range(20)))

    assert set(counted) == {await log.get(StopRequested)}
    assert len([event async for event in log.read()]) == 2


async def test_content_of_any_size_comes_back_whole_until_it_is_removed(bus):
    content = (await requested(bus)).content
    for size in (0, CHUNK - 1, CHUNK, 2 * CHUNK + 1):
        data = os.urandom(size)
        name = await content.put(data)
        assert await content.get(name) == data

    await content.remove()

    with pytest.raises(MissingContent):
        await content.get(name)


async def test_an_oversized_event_is_refused_and_the_connection_lives(bus):
    log = await requested(bus)

    with pytest.raises(Failure, match="900 KB"):
        await log.publish(stop("x" * 2**20))

    assert (await log.publish(stop("short"))).reason == "short"


async def test_a_handler_cannot_publish_what_it_has_not_declared(bus):
    with pytest.raises(TypeError, match="does not declare"):
        await RunLog(bus, "run", "pool", emits=[ResearchEnded]).publish(stop("no"))


async def test_writers_and_followers_miss_nothing_across_a_server_restart(server):
    async with open_bus(load_settings()) as bus:
        log, seen = await requested(bus), []

        async def follow():
            async for _, event in log.follow():
                seen.append(event.name)

        following = asyncio.create_task(follow())
        await until(lambda: seen)
        server.kill()
        writing = asyncio.create_task(log.publish(stop("during the outage")))
        await until(lambda: bus.client.is_reconnecting)
        server.start()
        await writing
        await log.publish(ResearchEnded(status="failed"))
        await following

    assert seen == ["research.requested", "stop.requested", "research.ended"]


async def test_a_command_gives_up_on_a_server_that_stays_away(server):
    async with open_bus(load_settings(), patience=0.2) as bus:
        server.kill()
        with pytest.raises(Unavailable, match="has not answered"):
            await requested(bus)


async def test_a_cancellation_is_never_lost_in_a_reply(bus):
    async def read_for_ever():
        while True:
            await bus.last(streams.EVENTS, "briefwire.nothing")

    for turns in range(60):
        reading = asyncio.create_task(read_for_ever())
        for _ in range(turns):
            await asyncio.sleep(0)
        time.sleep(0.002)
        await asyncio.sleep(0)
        reading.cancel()
        await asyncio.wait([reading], timeout=5)
        assert reading.cancelled()


async def test_a_full_store_refuses_clearly_keeps_what_it_has_and_can_be_emptied(server):
    async with open_bus(load_settings()) as bus:
        log = await requested(bus)
        kept = await log.content.put(b"found before")
        await log.publish(ResearchEnded(status="complete"))
        for size in (200_000, 2000, 20):
            with pytest.raises(Full, match=r"store is full.*runs delete"):
                for _ in range(500):
                    await log.content.put(os.urandom(size))
        assert await log.content.get(kept) == b"found before"

        await log.publish(ResearchEnded(status="cancelled"))
        await log.erase()

        assert len(await remains_of(bus, log.run)) == 1
        assert bus.full is None
        if streams.version_of(bus.server_info["version"]) < (2, 10):
            server.kill()  # It counts the space again only as it starts.
            server.start()
        assert await (await requested(bus, number=2)).content.put(os.urandom(200_000))


async def test_a_rate_limit_holds_across_connections(bus):
    interval, starts = 0.04, []

    async def contend():
        async with open_bus(load_settings()) as own:
            pacer = Pacer(own)
            for _ in range(6):
                await pacer.wait("source", interval)
                starts.append(time.time())

    began = time.time()
    await asyncio.gather(*(contend() for _ in range(4)))

    # A busy machine can make a start late, but nothing may make one early.
    assert all(at >= began + n * interval - 0.002 for n, at in enumerate(sorted(starts)))
