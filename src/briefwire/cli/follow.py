"""Takes one run from the command line to its files, showing its progress."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from briefwire.cli.connect import with_runs
from briefwire.cli.destinations import announce
from briefwire.cli.result import MOST_GAPS_SHOWN, result_lines
from briefwire.cli.review import review_in_terminal
from briefwire.cli.terminal import say, show, show_json
from briefwire.documents.collect import Collection, collect
from briefwire.errors import UsageError
from briefwire.export.files import write_files
from briefwire.export.formats import FORMATS, USUAL_FORMATS
from briefwire.llm import litellm_import
from briefwire.llm.endpoints import endpoints
from briefwire.pipeline.policy import check_request
from briefwire.pipeline.state import RunState
from briefwire.runs.control import Runs
from briefwire.runs.progress import account, progress_line, spending
from briefwire.schemas.base import Event
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.events import TopicDecomposed
from briefwire.schemas.internal_events import ResearchRejected, StopRequested
from briefwire.schemas.request import ResearchRequest
from briefwire.settings import load_settings
from briefwire.text.characters import printable
from briefwire.text.phrases import counted
from briefwire.text.shorten import shorten
from briefwire.validation import validated

EXIT_CODES = {"complete": 0, "partial": 0, "failed": 1, "cancelled": 1, "no_evidence": 3}
LONGEST_NAME = 255
PRIVATE_FILES = "These hold private text, so only you can open them."
AUDIT_COPY = "Share the HTML: the JSON is the audit copy, with the cited sources in it whole."

if TYPE_CHECKING:
    from rich.status import Status


def run_research(fields: Mapping[str, object], paths: Sequence[str], out: Path, json: bool) -> int:
    """All that can be wrong with the command is found before the server starts."""
    request, settings = validated(ResearchRequest, fields), load_settings()
    check_writable(out)
    collection = collect(paths) if paths else None
    if not settings.nats_url:
        check_request(request, settings, with_documents=bool(collection))
        if any(one.needs_litellm for one in endpoints(settings.environment).values()):
            litellm_import.import_early()

    async def work(runs: Runs) -> Briefing:
        announce(settings, request)
        list_left_out(collection)
        return await follow(runs, await runs.start(request, collection), request)

    return deliver(with_runs(work), out, json)


def list_left_out(collection: Collection | None) -> None:
    skipped = collection.manifest.skipped if collection else ()
    for file in skipped[:MOST_GAPS_SHOWN]:
        say(f"Left out {shorten(file.name, 70)}: {file.reason}")
    if more := skipped[MOST_GAPS_SHOWN:]:
        say(f"Left out {counted(len(more), 'more file')}; the briefing's gaps list them.")


async def follow(runs: Runs, run: str, request: ResearchRequest) -> Briefing:
    try:
        with _display(run) as shown:
            async for _, event in runs.follow(run):
                shown.add(event)
                if isinstance(event, TopicDecomposed) and request.review:
                    with shown.paused():
                        await review_in_terminal(runs, run, event.plan)
    except asyncio.CancelledError:
        again = "the same command" + (" without --fresh" if request.fresh else "")
        state = "goes on without you" if runs.settings.nats_url else "is saved"
        say(f"Interrupted. Run {run} {state}: run {again} to resume it.")
        raise
    briefing = await runs.briefing(run)
    if briefing.usage.model_calls:
        say(f"  Spent: {spending(briefing.usage)}")
    say("")
    return briefing


def deliver(
    briefing: Briefing, out: Path, json: bool, formats: Sequence[str] = USUAL_FORMATS
) -> int:
    """The answer comes last, so that it is what stays in view on the terminal."""
    for path in write_files(briefing, out, formats):
        (say if json else show)(str(path))
    if briefing.is_private:
        say(f"{PRIVATE_FILES} {AUDIT_COPY}" if "json" in formats else PRIVATE_FILES)
    if json:
        show_json(FORMATS["json"].render(briefing).decode())
    say("\n".join(("", *result_lines(briefing))))
    return EXIT_CODES[briefing.status]


def check_writable(out: Path) -> None:
    if any(len(os.fsencode(name)) > LONGEST_NAME for name in out.parts):
        raise UsageError(f"out: a folder's name may have at most {LONGEST_NAME} bytes")
    nearest = next(path for path in (out, *out.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise UsageError(f"out: {nearest} is not a folder that can be written to")


class _Display:
    def __init__(self, status: "Status | None") -> None:
        self._status = status
        self._state = RunState()

    def add(self, event: Event) -> None:
        stage = self._state.stage
        self._state.add(event)
        # The command's last words say why it stopped, and once is enough.
        if not isinstance(event, ResearchRejected | StopRequested) and (line := account(event)):
            say(f"  {shorten(line, 300)}")
        if self._status:
            self._status.update(printable(progress_line(self._state)))
        elif self._state.stage != stage and self._state.stage in _ANNOUNCED:
            say(progress_line(self._state))

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        if self._status:
            self._status.stop()
        yield
        if self._status:
            self._status.start()


_ANNOUNCED = ("Planning", "Searching", "Weighing", "Writing")


@contextlib.contextmanager
def _display(run: str) -> Iterator[_Display]:
    say(f"Run {run}")
    if not sys.stderr.isatty():
        yield _Display(None)
        return
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    spinner = "dots" if console.encoding.startswith("utf") else "line"
    with console.status("Queued", spinner=spinner) as status:
        yield _Display(status)
