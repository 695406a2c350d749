"""Opens a client for the length of one command."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from typing import TypeVar

from briefwire.cli.terminal import say
from briefwire.client import Client
from briefwire.logs import configure_logs

T = TypeVar("T")


def with_client(work: Callable[[Client], Awaitable[T]]) -> T:
    client = Client()
    client._say = say
    configure_logs(client._settings.log_level or "critical")

    async def opened() -> T:
        async with client:
            return await work(client)

    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    return asyncio.run(opened())
