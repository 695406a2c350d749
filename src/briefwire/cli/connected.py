"""Opens a client for the length of one command."""

import asyncio
import atexit
import gc
import signal
from collections.abc import Awaitable, Callable
from typing import TypeVar

import typer

from briefwire.cli.terminal import say
from briefwire.client import Client
from briefwire.logs import configure_logs

T = TypeVar("T")


def with_client(work: Callable[[Client], Awaitable[T]]) -> T:
    _spare_the_collector()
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


def _spare_the_collector() -> None:
    """A command is brief, and searching its modules for garbage takes a tenth of its time."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
