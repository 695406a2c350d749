"""Whether the queue has room, without asking the server for each request of a burst."""

import asyncio
import time

from briefwire.bus.link import Link
from briefwire.local.disk import check_disk
from briefwire.settings import Settings
from briefwire.steps.queueing import check_room, queue_length

FRESH_SECONDS = 0.5


class Room:
    """Counts down from the last answer. Other replicas' requests show within half a second."""

    def __init__(self) -> None:
        self._asking: asyncio.Task[None] | None = None
        self._places = 0
        self._until = 0.0

    async def take_place(self, link: Link, settings: Settings) -> None:
        """Raises `Full`. All who come while the server is being asked share its answer."""
        if link.private:
            check_disk(settings.home)
        while self._places <= 0 or time.monotonic() > self._until:
            if not self._asking or self._asking.done():
                self._asking = asyncio.create_task(self._ask(link, settings))
            await asyncio.shield(self._asking)
        self._places -= 1

    async def _ask(self, link: Link, settings: Settings) -> None:
        _, waiting = await asyncio.gather(check_room(link, settings), queue_length(link))
        self._places = settings.max_queued_runs - waiting
        self._until = time.monotonic() + FRESH_SECONDS
