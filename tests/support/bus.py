"""Workers made of a test's own handlers, and ways to look at what is stored."""

import asyncio
import json

from briefwire.bus import streams
from briefwire.bus.handlers import Duty
from briefwire.bus.log import RunLog
from briefwire.bus.subjects import SHARED, Address
from briefwire.bus.worker import Workload, consumer_name, working
from briefwire.schemas.internal import ResearchRequested
from briefwire.schemas.request import ResearchRequest
from tests.support.servers import until


def worker(link, *handlers, ack_wait=30, drain=0):
    duties = [Duty(handler, tools=None) for handler in handlers]
    return working(link, SHARED, Workload(duties), ack_wait=ack_wait, drain=drain)


async def requested(link, topic="ferries", number=1):
    log = RunLog(link, f"{number:016x}", SHARED)
    await log.publish(ResearchRequested(request=ResearchRequest(topic=topic)))
    return log


async def put_raw(log, kind, body, round=0, part="_"):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    await log.link.put(str(Address(kind.name, log.run, log.pool, round, part)), data)


async def settled(link, duty):
    """Wait until the duty has acknowledged all of its events."""

    async def is_idle():
        info = await link.jetstream.consumer_info(streams.EVENTS, consumer_name(SHARED, duty))
        return not info.num_pending and not info.num_ack_pending

    await until(is_idle, 20)


async def remains_of(link, run):
    """The subjects that still hold something of the run."""
    places = {
        streams.EVENTS: str(Address(run=run)),
        streams.CONTENT: f"{streams.prefix(streams.CONTENT)}.{run}.>",
        f"KV_{streams.RUNS}": f"$KV.{streams.RUNS}.{run}.>",
    }
    return [s for stream, pattern in places.items() for s in await link.subjects(stream, pattern)]


class Hold:
    """Makes the closed web keep the requests that `which` picks waiting, until `release`."""

    def __init__(self, meter, which):
        self.held = []
        self._which = which
        self._released = asyncio.Event()
        meter.intercept = self._intercept

    async def _intercept(self, request):
        if self._which(request):
            self.held.append(request)
            await self._released.wait()

    async def reached(self, count=1):
        await until(lambda: len(self.held) >= count)

    def release(self):
        self._released.set()
