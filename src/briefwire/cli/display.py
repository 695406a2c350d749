"""Live progress on a terminal; plain lines anywhere else."""

import contextlib
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from briefwire.cli.terminal import harmless, say, to_width
from briefwire.runs.progress import Progress, account
from briefwire.schemas.event import Event
from briefwire.schemas.internal import ResearchRejected, StopRequested

if TYPE_CHECKING:
    from rich.status import Status


class Display:
    def __init__(self, status: "Status | None") -> None:
        self._status = status
        self._progress = Progress()

    def add(self, event: Event) -> None:
        stage = self._progress.stage
        self._progress.add(event)
        # The command's last words say why it stopped, and once is enough.
        if not isinstance(event, ResearchRejected | StopRequested) and (line := account(event)):
            say(f"  {to_width(line, 300)}")
        if self._status:
            self._status.update(harmless(str(self._progress)))
        elif self._progress.stage != stage and self._progress.stage in _ANNOUNCED:
            say(str(self._progress))

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        if self._status:
            self._status.stop()
        yield
        if self._status:
            self._status.start()


_ANNOUNCED = ("Planning", "Searching", "Weighing", "Writing")


@contextlib.contextmanager
def display(run: str) -> Iterator[Display]:
    say(f"Run {run}")
    if not sys.stderr.isatty():
        yield Display(None)
        return
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    spinner = "dots" if console.encoding.startswith("utf") else "line"
    with console.status("Queued", spinner=spinner) as status:
        yield Display(status)
