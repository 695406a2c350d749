"""Does one kind of work for each watch when it falls due. All that it knows is in the records."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import structlog

from briefwire.errors import describe
from briefwire.schemas.watches import Watch
from briefwire.watches.store import UnknownWatch, Watches

LOOK_SECONDS = 0.5
REST_SECONDS = 1
TROUBLE_SECONDS = 5
AT_ONCE = 16

logger = structlog.get_logger()


class Agenda:
    def __init__(
        self,
        watches: Watches,
        due: Callable[[Watch], float],
        work: Callable[[str], Awaitable[object]],
    ) -> None:
        """`due` gives a Unix time. Work that leaves it in the past is done again after a rest."""
        self._watches = watches
        self._due_of = due
        self._work = work
        self._due: dict[str, float] = {}
        self._busy: set[str] = set()
        self._slots = asyncio.Semaphore(AT_ONCE)
        self._read_up_to = 0

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                await self._catch_up()
                now = time.time()
                for id in [id for id, due in self._due.items() if due <= now]:
                    if id not in self._busy:
                        del self._due[id]
                        self._busy.add(id)
                        tasks.create_task(self._attend(id))
                ahead = (due - now for due in self._due.values() if due > now)
                await asyncio.sleep(min([LOOK_SECONDS, *ahead]))

    async def _catch_up(self) -> None:
        try:
            async for sequence, watch in self._watches.written(self._read_up_to):
                self._read_up_to = sequence
                if watch:
                    self._due[watch.id] = self._due_of(watch)
        except Exception as error:
            logger.warning("cannot read the watches", error=describe(error))
            await asyncio.sleep(TROUBLE_SECONDS)

    async def _attend(self, id: str) -> None:
        began = time.time()
        try:
            async with self._slots:
                await self._work(id)
                due = self._due_of(await self._watches.get(id))
            if due <= began:
                due = time.time() + REST_SECONDS
        except UnknownWatch:
            return
        except Exception as error:
            logger.warning("watch put off", watch=id, error=describe(error))
            due = time.time() + TROUBLE_SECONDS
        finally:
            self._busy.discard(id)
        # A record that was read meanwhile may be newer than the one seen here.
        self._due[id] = min(due, self._due.get(id, due))
