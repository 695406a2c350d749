"""Opens the bus for the length of one command."""

import asyncio
import atexit
import gc
import signal
from collections.abc import Awaitable, Callable
from typing import TypeVar

import typer

from briefwire.cli.terminal import say
from briefwire.process.logs import configure_logs
from briefwire.runs.control import Runs, open_runs
from briefwire.settings import load_settings

T = TypeVar("T")


def with_runs(work: Callable[[Runs], Awaitable[T]]) -> T:
    _spare_the_collector()
    settings = load_settings()
    configure_logs(settings.log_level or "critical")

    async def opened() -> T:
        task = asyncio.current_task()
        assert task
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        async with open_runs(settings, say) as runs:
            return await work(runs)

    try:
        return asyncio.run(opened())
    except asyncio.CancelledError:
        raise typer.Abort from None


def _spare_the_collector() -> None:
    """A command is brief, and searching its modules for garbage takes a tenth of its time."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
