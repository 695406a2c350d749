"""Runs the services for local runs, each in its own pool, inside the command that asked."""

import asyncio
import contextlib
import os

from briefwire.bus.log import RunLog
from briefwire.local.locks import try_lock
from briefwire.local.server import check_disk
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal import ResearchRequested
from briefwire.settings import Settings
from briefwire.source_names import DOCUMENTS


class LocalHost:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def start(self, log: RunLog) -> None:
        if log.run not in self._tasks:
            self._tasks[log.run] = asyncio.create_task(self._host(log))

    def check(self, log: RunLog) -> None:
        """Raise what keeps the run from going on, since no other worker will take it over."""
        check_disk(self._settings.home)
        if log.link.full:
            raise log.link.full
        if (task := self._tasks.get(log.run)) and task.done():
            self._tasks.pop(log.run).result()

    async def aclose(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _host(self, log: RunLog) -> None:
        """Of two commands on one run, one works and the other stands by."""
        from briefwire.process.hosting import hosting

        path = self._settings.home / "locks" / log.run
        path.parent.mkdir(exist_ok=True)
        while (lock := try_lock(path)) is None:
            await asyncio.sleep(0.2)
        with contextlib.ExitStack() as held:
            held.callback(os.close, lock)
            # Only a run that has not ended needs its lock, and then it is made again.
            held.callback(path.unlink, missing_ok=True)
            request = (await log.require(ResearchRequested)).request
            sources = {*request.sources, DOCUMENTS} if request.sources else ()
            async with hosting(self._settings, log.link, log.pool, sources=sorted(sources)):
                while not await log.has(ResearchEnded):
                    await asyncio.sleep(0.5)
