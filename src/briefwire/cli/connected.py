"""Opens a client for the length of one command."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from typing import TypeVar

import typer

from briefwire.cli.terminal import say
from briefwire.client import Client
from briefwire.logs import configure_logs

T = TypeVar("T")


def with_client(work: Callable[[Client], Awaitable[T]]) -> T:
    client = Client()
    client._say = say
    configure_logs(client._settings.log_level or "critical")

    async def opened() -> T:
        task = asyncio.current_task()
        assert task
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        async with client:
            return await work(client)

    try:
        return asyncio.run(opened())
    except asyncio.CancelledError:
        raise typer.Abort from None
