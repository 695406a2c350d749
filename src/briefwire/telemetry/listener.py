"""A worker's only port. It is answered by the event loop, so a hung worker fails its probes."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator
from functools import partial
from http import HTTPStatus
from typing import Annotated

from pydantic import Field

from briefwire.errors import UsageError
from briefwire.settings import SettingsGroup
from briefwire.telemetry.serving import TEXT, Answer, Probes

EXCHANGE_SECONDS = 10


class ListenerSettings(SettingsGroup):
    worker_port: Annotated[int, Field(ge=1, le=65_535)] | None = None
    worker_host: str = "127.0.0.1"


@contextlib.asynccontextmanager
async def listening(settings: ListenerSettings, probes: Probes) -> AsyncIterator[None]:
    """Serve the probes if there is a port to serve them on."""
    host, port = settings.worker_host, settings.worker_port
    if port is None:
        yield
        return
    try:
        server = await asyncio.start_server(partial(_exchange, probes), host, port)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None) or 0
        raise UsageError(
            f"cannot listen on {host}:{port} ({os.strerror(number) if number > 0 else error}); "
            "check BRIEFWIRE_WORKER_HOST and BRIEFWIRE_WORKER_PORT"
        ) from None
    with contextlib.closing(server):
        yield


async def _exchange(
    probes: Probes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    gone_or_garbled = (OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError)
    with contextlib.closing(writer), contextlib.suppress(*gone_or_garbled):
        async with asyncio.timeout(EXCHANGE_SECONDS):
            head = await reader.readuntil(b"\r\n\r\n")
            method, _, rest = head.decode("latin-1").partition(" ")
            if method in ("GET", "HEAD"):
                answer = await probes.respond(rest.partition(" ")[0].partition("?")[0])
            else:
                answer = Answer(405, TEXT, b"only GET and HEAD are answered\n")
            writer.write(_head(answer) + (b"" if method == "HEAD" else answer.body))
            await writer.drain()


def _head(answer: Answer) -> bytes:
    return (
        f"HTTP/1.1 {answer.status} {HTTPStatus(answer.status).phrase}\r\n"
        f"Content-Type: {answer.content_type}\r\nContent-Length: {len(answer.body)}\r\n"
        "Allow: GET, HEAD\r\nConnection: close\r\n\r\n"
    ).encode()
