"""One reader of the stream for each watched run, however many viewers it has."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field

import structlog

from briefwire.errors import BriefwireError, describe
from briefwire.runs.control import Runs
from briefwire.schemas.base import Event

Placed = tuple[int, Event]

logger = structlog.get_logger()


@dataclass
class _Feed:
    events: list[Placed] = field(default_factory=list)
    viewers: int = 0
    over: bool = False
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    reading: asyncio.Task[None] | None = None

    def wake(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def stop(self) -> None:
        self.over = True
        self.wake()
        if self.reading:
            self.reading.cancel()


class LiveRuns:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._feeds: dict[str, _Feed] = {}
        self._closed = False

    async def follow(
        self, run: str, idle: float | None = None
    ) -> AsyncGenerator[list[Placed], None]:
        """The run's events from its start, each batch being all that came since the last.

        Each viewer keeps its own place, so a slow one holds up no other. After `idle` seconds
        without an event, the batch is empty.
        """
        if self._closed:
            return
        if not (feed := self._feeds.get(run)):
            feed = self._feeds[run] = _Feed()
            feed.reading = asyncio.create_task(self._read(run, feed))
        feed.viewers += 1
        seen = 0
        try:
            while (batch := feed.events[seen:]) or not feed.over:
                if batch:
                    seen += len(batch)
                    yield batch
                    continue
                try:
                    async with asyncio.timeout(idle):
                        await feed.changed.wait()
                except TimeoutError:
                    yield []
        finally:
            feed.viewers -= 1
            if not feed.viewers:
                self._forget(run, feed)
                feed.stop()

    def close(self) -> None:
        """Ends every stream. Viewers go on from their last event, at another replica."""
        self._closed = True
        for feed in self._feeds.values():
            feed.stop()

    async def _read(self, run: str, feed: _Feed) -> None:
        try:
            async with contextlib.aclosing(self._runs.follow(run)) as following:
                async for placed in following:
                    feed.events.append(placed)
                    feed.wake()
        except BriefwireError as error:
            logger.warning("cannot follow a run", run=run, error=describe(error))
        finally:
            self._forget(run, feed)
            feed.over = True
            feed.wake()

    def _forget(self, run: str, feed: _Feed) -> None:
        if self._feeds.get(run) is feed:
            del self._feeds[run]
