"""Runs the services for single runs on the private server, inside the process that asked."""

import asyncio
import contextlib

from briefwire.bus.link import Link
from briefwire.bus.log import RunLog
from briefwire.bus.pings import answering
from briefwire.local.disk import check_disk
from briefwire.local.locks import locked
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal import ResearchRequested
from briefwire.settings import Settings
from briefwire.source_names import DOCUMENTS


class LocalHost:
    def __init__(self, settings: Settings, link: Link) -> None:
        self._settings = settings
        self._link = link
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def start(self, log: RunLog) -> None:
        """When it returns, the run no longer shows as interrupted."""
        if log.run not in self._tasks or self._tasks[log.run].done():
            own = RunLog(self._link, log.run, log.pool)
            self._tasks[log.run] = asyncio.create_task(self._host(own))
            await asyncio.sleep(0)  # Its first step is to answer for the run.

    def check(self, log: RunLog) -> None:
        """Raise what keeps the run from going on, since no other worker will take it over."""
        check_disk(self._settings.home)
        if self._link.full:
            raise self._link.full
        if (task := self._tasks.get(log.run)) and task.done():
            self._tasks.pop(log.run).result()

    async def aclose(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _host(self, log: RunLog) -> None:
        """Of two commands on one run, one works and the other stands by."""
        path = self._settings.home / "locks" / log.run
        path.parent.mkdir(exist_ok=True)
        async with answering(log.link, log.run), locked(path), contextlib.AsyncExitStack() as held:
            from briefwire.process.hosting import hosting

            # Only a run that has not ended needs its lock, and then it is made again.
            held.callback(path.unlink, missing_ok=True)
            request = (await log.require(ResearchRequested)).request
            sources = sorted({*request.sources, DOCUMENTS} if request.sources else ())
            async with hosting(self._settings, log.link, log.pool, sources=sources, run=log.run):
                while not await log.has(ResearchEnded):
                    await asyncio.sleep(0.5)
