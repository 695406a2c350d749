"""The queue of runs. It is the backlog of the consumer that admits them, so it keeps its order."""

import asyncio
import time

from nats.js.errors import NotFoundError

from briefwire.bus import streams
from briefwire.bus.connection import MAKE_ROOM, Connection
from briefwire.bus.disk import check_disk
from briefwire.bus.subjects import SHARED, Address
from briefwire.bus.worker import consumer_name
from briefwire.digests import short_hash
from briefwire.errors import Full
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.settings import Settings
from briefwire.text.phrases import in_units

ADMISSION = "admit"
NEARLY_FULL = 0.9
"""New runs are refused past this share of the store, so that those under way can finish."""

FRESH_SECONDS = 0.5


def run_id(caller_id: str) -> str:
    return short_hash("caller", caller_id)


async def check_room(bus: Connection, settings: Settings) -> None:
    if await queue_length(bus) >= settings.max_queued_runs:
        raise Full(
            f"the queue is full at {settings.max_queued_runs:,} runs (BRIEFWIRE_MAX_QUEUED_RUNS); "
            "try again later"
        )
    await check_space(bus, settings)


async def check_space(bus: Connection, settings: Settings, adding: int = 0) -> None:
    """`adding` is the size of documents, which are taken not to compress."""
    if bus.private:
        check_disk(settings.home, adding)
    used, limit = await store_usage(bus, settings)
    if limit and used + adding * settings.nats_replicas > limit * NEARLY_FULL:
        state = f"has no room for {in_units(adding)} of documents" if adding else "is nearly full"
        raise Full(
            f"the store {state}, at {in_units(used)} of {in_units(limit)} "
            f"(BRIEFWIRE_MAX_STORE_GB); raise the limit, or {MAKE_ROOM}"
        )


async def queue_length(bus: Connection) -> int:
    async def waiting() -> int:
        try:
            name = consumer_name(SHARED, ADMISSION)
            return (await bus.jetstream.consumer_info(streams.EVENTS, name)).num_pending or 0
        except NotFoundError:
            # No planner has ever run here, so every request is waiting.
            requests = str(Address(ResearchRequested.name, pool=SHARED))
            return len(await bus.subjects(streams.EVENTS, requests))

    return await bus.patiently(waiting)


async def store_usage(bus: Connection, settings: Settings) -> tuple[int, int | None]:
    """The bytes in use, and the lower of our limit and the NATS account's, if there is either."""
    account = await bus.patiently(bus.jetstream.account_info)
    limits = (account.limits.max_storage, int((settings.max_store_gb or 0) * 2**30))
    used, limit = account.storage, min((limit for limit in limits if limit > 0), default=None)
    if limit and used > limit * NEARLY_FULL:
        # Until it restarts, nats-server 2.9 goes on counting what deleted runs held.
        held = await bus.patiently(bus.jetstream.streams_info)
        used = sum(stream.state.bytes * (stream.config.num_replicas or 1) for stream in held)
    return used, limit


class Room:
    """Counts down from the last answer. Other replicas' requests show within half a second."""

    def __init__(self) -> None:
        self._asking: asyncio.Task[None] | None = None
        self._places = 0
        self._until = 0.0

    async def take_place(self, bus: Connection, settings: Settings) -> None:
        """Raises `Full`. All who come while the server is being asked share its answer."""
        if bus.private:
            check_disk(settings.home)
        while self._places <= 0 or time.monotonic() > self._until:
            if not self._asking or self._asking.done():
                self._asking = asyncio.create_task(self._ask(bus, settings))
            await asyncio.shield(self._asking)
        self._places -= 1

    async def _ask(self, bus: Connection, settings: Settings) -> None:
        _, waiting = await asyncio.gather(check_room(bus, settings), queue_length(bus))
        self._places = settings.max_queued_runs - waiting
        self._until = time.monotonic() + FRESH_SECONDS
