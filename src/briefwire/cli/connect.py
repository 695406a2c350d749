"""Opens the bus for the length of one command."""

import asyncio
import os
import signal
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import typer

from briefwire.cli.destinations import settings_file
from briefwire.cli.terminal import say
from briefwire.export.audit_copy import read_json
from briefwire.runs.control import Runs
from briefwire.runs.damage import find_damage
from briefwire.runtime.local_runs import open_runs
from briefwire.runtime.logs import configure_logs
from briefwire.schemas.briefing import Briefing
from briefwire.settings import load_settings

T = TypeVar("T")


def with_runs(work: Callable[[Runs], Awaitable[T]], *, thorough: bool = False) -> T:
    """With `thorough`, the check for a damaged store reads a message of every run."""
    settings = load_settings()
    configure_logs(settings.log_level or "critical")
    for line in settings_file(settings):
        say(line)

    async def opened() -> T:
        task = asyncio.current_task()
        assert task
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        async with open_runs(settings, say) as runs:
            if damage := await find_damage(runs.bus, reading=thorough):
                say(str(damage))
            return await work(runs)

    try:
        return asyncio.run(opened())
    except asyncio.CancelledError:
        raise typer.Abort from None


def run_or_file(typed: str) -> str | Briefing:
    """A run's id has no dot and no slash."""
    is_file = os.path.isfile(typed) or "." in typed or os.sep in typed
    return read_json(Path(typed)) if is_file else typed
