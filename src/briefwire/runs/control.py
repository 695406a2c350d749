"""The one way in: the library, the command line, the gateway and the agent tool all use `Runs`."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence

from briefwire.bus.link import Link
from briefwire.bus.log import RunLog
from briefwire.bus.presence import Presence
from briefwire.bus.subjects import SHARED
from briefwire.documents.collecting import Collection
from briefwire.documents.uploads import Upload
from briefwire.errors import BriefwireError, NotReady, UsageError
from briefwire.local.host import LocalHost
from briefwire.local.server import check_disk
from briefwire.process.connection import open_bus
from briefwire.process.quiet import quieten
from briefwire.runs.approval import approve_plan
from briefwire.runs.listing import RunInfo, describe_run, find_run, list_runs
from briefwire.runs.resuming import fingerprint, run_for
from briefwire.runs.room import Room
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.event import Event
from briefwire.schemas.events import ReportPublished, ResearchEnded
from briefwire.schemas.internal import ResearchRejected, ResearchRequested, StopRequested
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest
from briefwire.settings import Settings
from briefwire.source_names import known_sources
from briefwire.steps.policy import check_request
from briefwire.steps.queueing import run_id
from briefwire.telemetry.tracing import traced


class Runs:
    """`host` does the research in this process. Without one, workers elsewhere do."""

    def __init__(self, settings: Settings, link: Link, host: LocalHost | None = None) -> None:
        self.settings = settings
        self.link = link
        self._host = host
        self._room = Room()

    async def start(self, request: ResearchRequest, collection: Collection | None = None) -> str:
        log, _ = await self.place(request, collection, resume=True)
        if self._host and not await log.has(ResearchEnded):
            self._host.start(log)
        return log.run

    async def place(
        self, request: ResearchRequest, collection: Collection | None, *, resume: bool
    ) -> tuple[RunLog, ResearchRequested | None]:
        """The request's run, and the request that counts for it: None if the run was deleted."""
        link, local = self.link, self._host is not None
        served = await self.served(request)
        check_request(request, self.settings, served, with_documents=collection is not None)
        if local and request.callback_url:
            raise UsageError("callback_url: is sent by `briefwire serve`; set BRIEFWIRE_NATS_URL")
        if request.id:
            run = run_id(request.id)
        elif resume:
            key = fingerprint(request, collection.manifest if collection else None, self.settings)
            run = await run_for(link, key, fresh=request.fresh, local=local)
        else:
            run = secrets.token_hex(8)
        log = RunLog(link, run, run if local else SHARED)
        if request.id or resume:
            first, ended = await asyncio.gather(log.get(ResearchRequested), log.has(ResearchEnded))
            if first or ended:
                return log, first
        return log, await self._store(log, request, collection)

    async def served(self, request: ResearchRequest) -> list[str]:
        if self._host or set(request.sources) <= set(known_sources()):
            return []
        return [s.source.name for s in await Presence(self.link, SHARED).searchers() if s.source]

    async def follow(self, run: str, after: int = 0) -> AsyncGenerator[tuple[int, Event], None]:
        """Internal events too, with their places in the stream."""
        log = await self.take_up(run)
        host = self._host if log.pool != SHARED else None
        async with contextlib.aclosing(
            log.follow(after, lambda: host.check(log) if host else None)
        ) as events:
            async for placed in events:
                yield placed

    async def take_up(self, run: str) -> RunLog:
        """Nothing works on an unfinished local run until a client does."""
        log = await find_run(self.link, run)
        if self._host and log.pool != SHARED and not await log.has(ResearchEnded):
            self._host.start(log)
        return log

    async def wait(self, run: str) -> Briefing:
        async for _ in self.follow(run):
            pass
        return await self.briefing(run)

    async def briefing(self, run: str) -> Briefing:
        log = await find_run(self.link, run)
        # Read first: a run that published and ended in between would seem to have no briefing.
        ended = await log.get(ResearchEnded)
        if published := await log.get(ReportPublished):
            return await log.load(Briefing, published.briefing)
        if rejected := await log.get(ResearchRejected):
            raise UsageError(rejected.reason)
        if ended:
            raise BriefwireError(f"run {run} ended without a briefing: {ended.reason}")
        raise NotReady(f"run {run} has not ended yet")

    async def status(self, run: str) -> RunInfo:
        return await describe_run(await find_run(self.link, run))

    async def newest(self, *, limit: int, before: str | None = None) -> list[RunInfo]:
        if limit < 1:
            raise UsageError("limit: must be 1 or more")
        return await list_runs(self.link, limit, before)

    async def approve(self, run: str, questions: Sequence[str] | None = None) -> Plan:
        return await approve_plan(await find_run(self.link, run), questions)

    async def cancel(self, run: str) -> None:
        log = await find_run(self.link, run)
        if not await log.has(ResearchEnded):
            await log.publish(StopRequested(ending="cancelled", reason="it was cancelled"))
            if self._host and log.pool != SHARED:
                await self.wait(run)

    async def delete(self, run: str) -> None:
        log = await find_run(self.link, run)
        await log.publish(ResearchEnded(status="cancelled"))
        if (requested := await log.get(ResearchRequested)) and requested.request.documents:
            await Upload(self.link, requested.request.documents).remove()
        await log.erase()

    async def _store(
        self, log: RunLog, request: ResearchRequest, collection: Collection | None
    ) -> ResearchRequested:
        if self._host:
            check_disk(self.settings.home)
        await self._room.take_place(log.link, self.settings)
        if collection:
            await (upload := Upload(log.link)).store(collection)
            request = request.model_copy(update={"documents": upload.id})
        return await log.publish(ResearchRequested(request=request))


@contextlib.asynccontextmanager
async def open_runs(
    settings: Settings, say: Callable[[str], None] = lambda _: None
) -> AsyncIterator[Runs]:
    """On the shared server if one is set, or else on the private one, with a host."""
    quieten(settings.log_level)
    async with open_bus(settings, say=say) as link, traced(settings, link, "client"):
        if settings.nats_url:
            yield Runs(settings, link)
        else:
            async with contextlib.aclosing(LocalHost(settings)) as host:
                yield Runs(settings, link, host)
