"""The one way in: the command line, the gateway and the agent tool all go through `Client`."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Any, Self

from briefwire.bus.link import Link
from briefwire.bus.log import RunLog
from briefwire.bus.presence import Presence
from briefwire.bus.subjects import SHARED
from briefwire.connection import open_bus
from briefwire.documents import Collection, collect
from briefwire.errors import BriefwireError, NotReady, UsageError
from briefwire.local.host import LocalHost
from briefwire.local.server import check_disk
from briefwire.policy import check_request
from briefwire.queueing import run_id
from briefwire.quiet import quieten
from briefwire.resuming import fingerprint, run_for
from briefwire.review import approve_plan
from briefwire.room import Room
from briefwire.runs import RunInfo, describe_run, find_run, list_runs
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.event import Event
from briefwire.schemas.events import PUBLIC_EVENTS, ReportPublished, ResearchEnded
from briefwire.schemas.internal import ResearchRejected, ResearchRequested, StopRequested
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest
from briefwire.settings import Settings, load_settings
from briefwire.source_names import known_sources
from briefwire.telemetry.tracing import traced
from briefwire.uploads import Upload
from briefwire.validation import validated

Paths = str | Path | Sequence[str | Path]


class Client:
    """Use it in `async with`. It reads the same settings as the command line.

    With `BRIEFWIRE_NATS_URL` set, workers elsewhere do the research. Without, this process does,
    for as long as the client is open.
    """

    def __init__(self) -> None:
        self._closing = contextlib.AsyncExitStack()
        self._say: Callable[[str], None] = lambda _: None
        self._settings = load_settings()
        self._host = None if self._settings.nats_url else LocalHost(self._settings)
        self._opened: Link | None = None
        self._room = Room()

    @classmethod
    def _on(cls, settings: Settings, link: Link) -> Self:
        """A client of the shared pool, on a connection that its caller owns."""
        client = cls()
        client._settings, client._opened, client._host = settings, link, None
        return client

    async def __aenter__(self) -> Self:
        quieten(self._settings.log_level)
        async with contextlib.AsyncExitStack() as closing:
            link = await closing.enter_async_context(open_bus(self._settings, say=self._say))
            await closing.enter_async_context(traced(self._settings, link, "client"))
            if self._host:
                closing.push_async_callback(self._host.aclose)
            self._opened, self._closing = link, closing.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._opened = None
        await self._closing.aclose()
        self._host = self._host and LocalHost(self._settings)

    async def submit(self, topic: str, *, documents: Paths = (), **options: Any) -> str:
        """Start a run, or take up the unfinished run of the same request. Returns its id.

        The options are named as the flags of `briefwire research`.
        """
        request = validated(ResearchRequest, {"topic": topic, **options})
        paths = [documents] if isinstance(documents, str | Path) else documents
        return await self._submit(
            request, await asyncio.to_thread(collect, paths) if paths else None
        )

    async def events(self, run: str) -> AsyncIterator[Event]:
        """The run's events from its start, as they come, ending with `research.ended`."""
        async with contextlib.aclosing(self._follow(run)) as following:
            async for _, event in following:
                if type(event) in PUBLIC_EVENTS:
                    yield event

    async def wait(self, run: str) -> Briefing:
        """The briefing, once the run has ended. Its `status` says how it did."""
        async for _ in self._follow(run):
            pass
        return await self.briefing(run)

    async def briefing(self, run: str) -> Briefing:
        """Like `wait`, but raises `NotReady` while the run goes on."""
        log = await find_run(self._link, run)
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
        return await describe_run(await find_run(self._link, run))

    async def runs(self, *, limit: int = 20, before: str | None = None) -> list[RunInfo]:
        """Newest first. Pass the last id of one page as `before` to get the next."""
        if limit < 1:
            raise UsageError("limit: must be 1 or more")
        return await list_runs(self._link, limit, before)

    async def approve(self, run: str, questions: Sequence[str] | None = None) -> Plan:
        """Let a run under `review` go on, with its own sub-questions or with these."""
        return await approve_plan(await find_run(self._link, run), questions)

    async def cancel(self, run: str) -> None:
        """Stop the run. It ends with a briefing of what it had found."""
        log = await find_run(self._link, run)
        if not await log.has(ResearchEnded):
            await log.publish(StopRequested(ending="cancelled", reason="it was cancelled"))
            if self._host and log.pool != SHARED:
                await self.wait(run)

    async def delete(self, run: str) -> None:
        """End the run, and remove its briefing, pages, documents and events for good."""
        log = await find_run(self._link, run)
        await log.publish(ResearchEnded(status="cancelled"))
        if (requested := await log.get(ResearchRequested)) and requested.request.documents:
            await Upload(self._link, requested.request.documents).remove()
        await log.erase()

    async def _submit(
        self, request: ResearchRequest, collection: Collection | None = None, *, resume: bool = True
    ) -> str:
        log, _ = await self._place(request, collection, resume=resume)
        if self._host and not await log.has(ResearchEnded):
            self._host.start(log)
        return log.run

    async def _place(
        self, request: ResearchRequest, collection: Collection | None, *, resume: bool
    ) -> tuple[RunLog, ResearchRequested | None]:
        """The request's run, and the request that counts for it: None if the run was deleted."""
        link, local = self._link, self._host is not None
        served = await self._served(request)
        check_request(request, self._settings, served, with_documents=collection is not None)
        if local and request.callback_url:
            raise UsageError("callback_url: is sent by `briefwire serve`; set BRIEFWIRE_NATS_URL")
        if request.id:
            run = run_id(request.id)
        elif resume:
            key = fingerprint(request, collection.manifest if collection else None, self._settings)
            run = await run_for(link, key, fresh=request.fresh, local=local)
        else:
            run = secrets.token_hex(8)
        log = RunLog(link, run, run if local else SHARED)
        if request.id or resume:
            first, ended = await asyncio.gather(log.get(ResearchRequested), log.has(ResearchEnded))
            if first or ended:
                return log, first
        return log, await self._store(log, request, collection)

    async def _store(
        self, log: RunLog, request: ResearchRequest, collection: Collection | None
    ) -> ResearchRequested:
        if self._host:
            check_disk(self._settings.home)
        await self._room.take_place(log.link, self._settings)
        if collection:
            await (upload := Upload(log.link)).store(collection)
            request = request.model_copy(update={"documents": upload.id})
        return await log.publish(ResearchRequested(request=request))

    async def _served(self, request: ResearchRequest) -> list[str]:
        if self._host or set(request.sources) <= set(known_sources()):
            return []
        return [s.source.name for s in await Presence(self._link, SHARED).searchers() if s.source]

    async def _follow(self, run: str, after: int = 0) -> AsyncGenerator[tuple[int, Event], None]:
        """Internal events too, with their places in the stream."""
        log = await self._take_up(run)
        host = self._host if log.pool != SHARED else None
        async with contextlib.aclosing(
            log.follow(after, lambda: host.check(log) if host else None)
        ) as events:
            async for placed in events:
                yield placed

    async def _take_up(self, run: str) -> RunLog:
        """Nothing works on an unfinished local run until a client does."""
        log = await find_run(self._link, run)
        if self._host and log.pool != SHARED and not await log.has(ResearchEnded):
            self._host.start(log)
        return log

    @property
    def _link(self) -> Link:
        if self._opened is None:
            raise UsageError("the client is not open; use it in `async with`")
        return self._opened
