"""The one way in: the library, the command line, the gateway and the agent tool all use `Runs`."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence

from briefwire.bus.blobs import MissingContent
from briefwire.bus.link import Link
from briefwire.bus.log import RunLog
from briefwire.bus.pings import is_gone
from briefwire.bus.presence import Presence
from briefwire.bus.subjects import SHARED
from briefwire.documents.collecting import Collection
from briefwire.documents.retention import erase_upload, prune_index, tidy_uploads
from briefwire.documents.uploads import Upload
from briefwire.errors import BriefwireError, Damaged, NotReady, UsageError
from briefwire.local.host import LocalHost
from briefwire.process.connection import open_bus
from briefwire.process.quiet import quieten
from briefwire.runs.approval import approve_plan
from briefwire.runs.listing import (
    RunInfo,
    describe_run,
    find_remains,
    find_run,
    is_interrupted,
    list_runs,
)
from briefwire.runs.resuming import check_models, fingerprint, forget_request, run_for
from briefwire.runs.room import Room
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.event import Event
from briefwire.schemas.events import ReportPublished, ResearchAccepted, ResearchEnded
from briefwire.schemas.internal import ResearchRejected, ResearchRequested, StopRequested
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest
from briefwire.settings import Settings
from briefwire.source_names import known_sources
from briefwire.steps.memory import forget_topic
from briefwire.steps.policy import check_request
from briefwire.steps.queueing import check_space, run_id
from briefwire.telemetry.tracing import traced

_LOST = "the store is damaged, and has lost the briefing of run {run}; see `briefwire doctor`"


class Runs:
    """`host` does the research in this process. Without one, workers elsewhere do.

    With `shared`, new runs go to the workers all the same, and the host only takes up old ones.
    """

    def __init__(
        self, settings: Settings, link: Link, host: LocalHost | None = None, *, shared: bool = False
    ) -> None:
        self.settings = settings
        self.link = link
        self._host = host
        self._local = host is not None and not shared
        self._room = Room()

    async def start(self, request: ResearchRequest, collection: Collection | None = None) -> str:
        log, _ = await self.place(request, collection, resume=True)
        await self._attend(log)
        return log.run

    async def place(
        self, request: ResearchRequest, collection: Collection | None, *, resume: bool
    ) -> tuple[RunLog, ResearchRequested | None]:
        """The request's run, and the request that counts for it: None if the run was deleted."""
        link, local = self.link, self._local
        served = await self.served(request)
        check_request(request, self.settings, served, with_documents=collection is not None)
        if local and request.callback_url:
            raise UsageError("callback_url: is sent by `briefwire serve`; set BRIEFWIRE_NATS_URL")
        key = ""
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
        return log, await self._store(log, request, collection, key)

    async def served(self, request: ResearchRequest) -> list[str]:
        if self._local or set(request.sources) <= set(known_sources()):
            return []
        return [s.source.name for s in await Presence(self.link, SHARED).searchers() if s.source]

    async def follow(self, run: str, after: int = 0) -> AsyncGenerator[tuple[int, Event], None]:
        """Internal events too, with their places in the stream."""
        log = await self.take_up(run)
        host = self._host
        async with contextlib.aclosing(
            log.follow(after, lambda: host.check(log) if host else None)
        ) as events:
            async for placed in events:
                yield placed

    async def take_up(self, run: str) -> RunLog:
        """Nothing works on an unfinished local run until a client does."""
        log = await find_run(self.link, run)
        await self._attend(log)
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
            try:
                return await log.load(Briefing, published.briefing)
            except MissingContent:
                await find_run(self.link, run)  # It may have been deleted this moment.
                raise Damaged(_LOST.format(run=run)) from None
        if self.link.ledger.subjects(log.subject(ReportPublished)):
            raise Damaged(_LOST.format(run=run))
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
            if await self._is_ours(log):
                await self.wait(run)

    async def delete(self, run: str) -> None:
        """Erases the run from the store's disk, but for what `streams.left_on_disk` says."""
        log = await find_remains(self.link, run) or await find_run(self.link, run)
        await log.publish(ResearchEnded(status="cancelled"))
        await forget_topic(log)
        if requested := await log.get(ResearchRequested):
            await forget_request(log, requested)
            if requested.request.documents:
                await erase_upload(self.link, requested.request.documents, self.settings.home)
        await log.erase()

    async def _is_ours(self, log: RunLog) -> bool:
        """The shared pool's runs are left to `serve`, for as long as it is there."""
        return self._host is not None and (log.pool != SHARED or await is_gone(self.link, SHARED))

    async def _attend(self, log: RunLog) -> None:
        if self._host and await self._is_ours(log) and not await log.has(ResearchEnded):
            accepted = await log.get(ResearchAccepted)
            if accepted and not await log.is_over() and await is_interrupted(log):
                check_models(accepted, self.settings)
            await self._host.start(log)

    async def _store(
        self, log: RunLog, request: ResearchRequest, collection: Collection | None, key: str
    ) -> ResearchRequested:
        await self._room.take_place(log.link, self.settings)
        if not collection:
            return await log.publish(ResearchRequested(request=request, fingerprint=key))
        await check_space(log.link, self.settings, collection.manifest.size)
        upload = Upload(log.link)
        request = request.model_copy(update={"documents": upload.id})
        async with upload.draft(log.subject(ResearchRequested)):
            await upload.store(collection)
            return await log.publish(ResearchRequested(request=request, fingerprint=key))


@contextlib.asynccontextmanager
async def open_runs(
    settings: Settings, say: Callable[[str], None] = lambda _: None
) -> AsyncIterator[Runs]:
    """On the shared server if one is set, or else on the private one, with a host."""
    quieten(settings.log_level)
    async with (
        open_bus(settings, say=say) as link,
        traced(settings, link, "client"),
        local_host(settings, link) as host,
    ):
        yield Runs(settings, link, host)


@contextlib.asynccontextmanager
async def local_host(settings: Settings, link: Link) -> AsyncIterator[LocalHost | None]:
    """None on a shared server. The private one has no workers to look after it, so we do."""
    if not link.private:
        yield None
        return
    await tidy_uploads(link)
    await prune_index(link, settings.home)
    async with contextlib.aclosing(LocalHost(settings, link)) as host:
        yield host
