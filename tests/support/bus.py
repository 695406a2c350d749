"""Workers made of a test's own handlers, and ways to look at what is stored."""

import json

from benchmarks.support.servers import until
from briefwire.bus import streams
from briefwire.bus.handlers import Subscription
from briefwire.bus.log import RunLog
from briefwire.bus.subjects import SHARED, Address
from briefwire.bus.worker import Workload, consumer_name, working
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.schemas.request import ResearchRequest


def worker(bus, *handlers, ack_wait=30, drain=0):
    subscriptions = [Subscription(handler, tools=None) for handler in handlers]
    return working(bus, SHARED, Workload(subscriptions), ack_wait=ack_wait, drain=drain)


async def requested(bus, topic="ferries", number=1):
    log = RunLog(bus, f"{number:016x}", SHARED)
    await log.publish(ResearchRequested(request=ResearchRequest(topic=topic)))
    return log


async def put_raw(log, kind, body, round=0, part="_"):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    await log.bus.put(str(Address(kind.name, log.run, log.pool, round, part)), data)


async def settled(bus, subscription):
    """Wait until the subscription has acknowledged all of its events."""

    async def is_idle():
        info = await bus.jetstream.consumer_info(
            streams.EVENTS, consumer_name(SHARED, subscription)
        )
        return not info.num_pending and not info.num_ack_pending

    await until(is_idle, 20)


async def remains_of(bus, run):
    """The subjects that still hold something of the run."""
    places = {
        streams.EVENTS: str(Address(run=run)),
        streams.CONTENT: f"{streams.prefix(streams.CONTENT)}.{run}.>",
        f"KV_{streams.RUNS}": f"$KV.{streams.RUNS}.{run}.>",
    }
    return [s for stream, pattern in places.items() for s in await bus.subjects(stream, pattern)]
