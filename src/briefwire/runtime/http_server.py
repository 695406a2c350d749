"""`briefwire serve`: the gateway, and with no shared server, everything behind it too."""

import asyncio
import contextlib
import socket
import sys
from collections.abc import AsyncIterator, Callable, Iterator, Sequence

import structlog
import uvicorn
from fastapi import FastAPI

from briefwire.bus.pings import answering
from briefwire.bus.subjects import SHARED
from briefwire.errors import UsageError
from briefwire.runs.damage import find_damage
from briefwire.runtime.connect import open_bus
from briefwire.runtime.daemon import until_signalled
from briefwire.runtime.hosting import hosting
from briefwire.runtime.local_runs import local_host
from briefwire.runtime.logs import configure_logs
from briefwire.services import PIPELINE
from briefwire.services.gateway.access import Access, is_loopback
from briefwire.services.gateway.app import create_app
from briefwire.settings import Settings, load, load_settings
from briefwire.telemetry.probes import observed

CLOSING_SECONDS = 5
KEEP_ALIVE_SECONDS = 75
"""Longer than most proxies keep a connection, so that they never send on one that is closing."""

logger = structlog.get_logger()


def run_gateway(
    host: str,
    port: int,
    say: Callable[[str], None],
    first_lines: Callable[[Settings, Sequence[str]], list[str]],
) -> None:
    settings, access = load_settings(), load(Access)
    if not access.api_token and not is_loopback(host):
        raise UsageError(
            f"host: serving on {host!r}, beyond this machine, needs BRIEFWIRE_API_TOKEN"
        )
    configure_logs(settings.log_level or "info")
    structlog.contextvars.bind_contextvars(service="gateway")
    # Off a terminal the log is JSON, and a collector expects nothing else between its lines.
    say = say if sys.stderr.isatty() else logger.info
    with bound(host, port) as listener:
        for line in first_lines(settings, _services(settings)):
            say(line)
        asyncio.run(until_signalled(_serve(settings, access, listener, say)))


def bound(host: str, port: int) -> socket.socket:
    """Taken first, so that a port in use is reported before anything starts. Not yet listening."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # asyncio turns off Nagle's delay only on sockets that name their protocol.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except (OSError, TypeError) as error:
        listener.close()
        reason = getattr(error, "strerror", None) or str(error)
        raise UsageError(f"cannot serve on {host}:{port} ({reason.lower()})") from None
    return listener


@contextlib.asynccontextmanager
async def serving(app: FastAPI, listener: socket.socket) -> AsyncIterator[str]:
    """Answers requests for as long as the block lasts. Gives the URL."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=CLOSING_SECONDS,
    )
    listener.listen(config.backlog)
    host, port = listener.getsockname()[:2]
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield f"http://{f'[{host}]' if ':' in host else host}:{port}"
    finally:
        app.state.context.live_runs.close()
        server.should_exit = True
        await task


async def _serve(
    settings: Settings, access: Access, listener: socket.socket, say: Callable[[str], None]
) -> None:
    async with (
        open_bus(settings, patience=None, say=say) as bus,
        observed(settings, bus, "gateway") as probes,
        local_host(settings, bus) as host,
        hosting(settings, bus, SHARED, _services(settings)),
        answering(bus, SHARED),
        serving(create_app(settings, access, bus, probes.respond, host), listener) as url,
    ):
        if damage := await find_damage(bus, reading=False):
            say(str(damage))
        say(f"Briefwire is at {url}")
        await bus.closed()


def _services(settings: Settings) -> list[str]:
    return ["gateway"] if settings.nats_url else [*PIPELINE, "gateway", "scheduler"]


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Left to the process, which also has workers to stop."""
        yield
