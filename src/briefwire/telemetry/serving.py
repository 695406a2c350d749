"""What every long-lived process answers at /healthz, /readyz and /metrics."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import NamedTuple

import nats.errors
import structlog
from prometheus_client import generate_latest

from briefwire.bus import streams
from briefwire.bus.link import Link
from briefwire.bus.observer import observing
from briefwire.errors import BriefwireError, describe
from briefwire.settings import Settings
from briefwire.telemetry.journal import Journal
from briefwire.telemetry.metrics import Metrics
from briefwire.telemetry.store import StoreState, read_store
from briefwire.telemetry.tracing import traced

TEXT = "text/plain; charset=utf-8"
EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"

NATS_SECONDS = 2
"""How long a probe waits for the server. Whoever asks must wait longer."""
STORE_READERS = ("gateway", "planner")
"""All would read the same, so only these do: two, so that one can be seen to be down."""

logger = structlog.get_logger()


class Answer(NamedTuple):
    status: int
    content_type: str
    body: bytes


class Probes:
    """Alive from the start, and ready only while it is attached to a link that works."""

    def __init__(self, settings: Settings, service: str) -> None:
        self._settings = settings
        self._service = service
        self._link: Link | None = None
        self._metrics = Metrics(service, self._is_connected)

    @contextlib.asynccontextmanager
    async def attached(self, link: Link) -> AsyncIterator[None]:
        async with traced(self._settings, link, self._service):
            with observing(link, self._metrics), observing(link, Journal()):
                self._link = link
                try:
                    yield
                finally:
                    self._link = None

    async def respond(self, path: str) -> Answer:
        match path:
            case "/healthz":
                return Answer(200, TEXT, b"ok\n")
            case "/readyz":
                problem = await self._problem()
                return Answer(503 if problem else 200, TEXT, f"{problem or 'ok'}\n".encode())
            case "/metrics":
                own = generate_latest(self._metrics.registry)
                return Answer(200, EXPOSITION, own + generate_latest(await self._store()))
        return Answer(404, TEXT, b"there are /healthz, /readyz and /metrics\n")

    def _is_connected(self) -> bool:
        return self._link is not None and self._link.client.is_connected

    async def _problem(self) -> str | None:
        if not (self._link and self._is_connected()):
            return "not connected to NATS"
        try:
            async with asyncio.timeout(NATS_SECONDS):
                await self._link.jetstream.stream_info(streams.EVENTS)
        except (OSError, nats.errors.Error):
            return "NATS JetStream does not answer"
        return None

    async def _store(self) -> StoreState:
        """Empty when it cannot be read: a gap in a graph is true, and a zero would not be."""
        if self._link and self._is_connected() and self._service in STORE_READERS:
            try:
                async with asyncio.timeout(NATS_SECONDS):
                    return await read_store(self._link, self._settings)
            except (OSError, nats.errors.Error, BriefwireError) as error:
                logger.warning("cannot read the store's figures", error=describe(error))
        return StoreState()


@contextlib.asynccontextmanager
async def observed(settings: Settings, link: Link, service: str) -> AsyncIterator[Probes]:
    """Count and trace what happens on the link for as long as the block lasts."""
    probes = Probes(settings, service)
    async with probes.attached(link):
        yield probes
