"""Parsing off the event loop and under a time limit, so that a bad file costs only itself."""

import asyncio
import json
import os
import signal
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from pydantic_core import from_json, to_jsonable_python

from briefwire.documents.formats import Job, PictureJob, read
from briefwire.documents.kinds import kind_of
from briefwire.documents.walls import Blank, Empty
from briefwire.errors import Unreadable
from briefwire.schemas.briefing import Evidence, Picture, Source
from briefwire.schemas.page import Page

# Up to these sizes a file is parsed in a thread: it takes less time than starting a process.
_THREAD_BYTES = {"text": 2**21, "csv": 2**20, "markdown": 2**18}
_MOST_STRETCH = 10
TOO_SLOW = "reading it took longer than BRIEFWIRE_PARSE_TIMEOUT allows"
CRASHED = "the parser crashed on it, or ran out of memory"
LARGE_BYTES = 2**19
"""From this size a file may keep a process for seconds."""


def stretched(seconds: float) -> float:
    """Longer by as much as the machine has more work than cores."""
    busy = os.getloadavg()[0] / (os.cpu_count() or 1)
    return seconds * min(max(busy, 1), _MOST_STRETCH)


class _TimeLimit:
    """A sound file must not be lost because the machine is busy, or becomes so meanwhile."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self.begin_again()

    def begin_again(self) -> None:
        self._began = time.monotonic()

    async def enforce(self, timeout: asyncio.Timeout) -> None:
        while (left := self._began + stretched(self._seconds) - time.monotonic()) > 0:
            await asyncio.sleep(min(left, self._seconds))
        timeout.reschedule(0)


class Parser:
    """Starts its processes when a file needs one. Use it from one event loop."""

    def __init__(self, workers: int = 2, timeout: float = 30) -> None:
        self._timeout = timeout
        self._slots = asyncio.Semaphore(workers)
        self._passing_slot = asyncio.Semaphore(1)
        self._large_files = 0
        self._thread_slots = asyncio.Semaphore(workers)
        self._idle: list[Process] = []
        self._running: set[Process] = set()

    async def parse(
        self, data: bytes, *, name: str = "", content_type: str = "", url: str = ""
    ) -> Page:
        """Raises `Unreadable`. With a `url` the page was fetched, and walls are refused too."""
        path = url.partition("#")[0].partition("?")[0]
        job = Job(kind_of(data, name or path, content_type), content_type, fetched=bool(url))
        if len(data) <= _THREAD_BYTES.get(job.kind, 0):
            async with self._turn(self._thread_slots):
                return await asyncio.to_thread(read, data, job)
        async with self._turn_in_process(len(data)) as limit:
            return Page.model_validate_json(await self._in_process(data, job, limit))

    async def pictures(
        self, pdf: bytes, source: Source, evidence: Sequence[Evidence]
    ) -> dict[str, Picture]:
        """By evidence id. `source` is what `parse` read from `pdf`. Raises `Unreadable`.

        A quote that cannot be placed surely, or that is from another source, has none.
        """
        if not (own := tuple(item for item in evidence if item.source == source.id)):
            return {}
        async with self._turn_in_process(len(pdf)) as limit:
            drawn = from_json(await self._in_process(pdf, PictureJob(source, own), limit))
        return {key: Picture.model_validate(picture) for key, picture in drawn.items()}

    async def aclose(self) -> None:
        self._idle.clear()
        await asyncio.gather(*map(self._kill, list(self._running)))

    @asynccontextmanager
    async def _turn_in_process(self, size: int) -> AsyncIterator[_TimeLimit]:
        """While there are large files, small ones pass them in one more process."""
        is_large = size >= LARGE_BYTES
        slots = self._passing_slot if self._large_files and not is_large else self._slots
        self._large_files += is_large
        try:
            async with self._turn(slots) as limit:
                yield limit
        finally:
            self._large_files -= is_large

    @asynccontextmanager
    async def _turn(self, slots: asyncio.Semaphore) -> AsyncIterator[_TimeLimit]:
        try:
            async with slots, asyncio.timeout(None) as timeout:
                limit = _TimeLimit(self._timeout)
                enforcing = asyncio.create_task(limit.enforce(timeout))
                try:
                    yield limit
                finally:
                    enforcing.cancel()
        except TimeoutError:
            raise Unreadable(TOO_SLOW) from None

    async def _in_process(self, data: bytes, job: Job | PictureJob, limit: _TimeLimit) -> bytes:
        worker = await self._worker()
        try:
            outcome, body = await self._ask(worker, data, job, limit)
        except BaseException as error:
            await self._kill(worker)
            if isinstance(error, ConnectionError | asyncio.IncompleteReadError):
                raise Unreadable(CRASHED) from None
            raise
        self._idle.append(worker)
        if outcome == "done":
            return body
        raise {"Blank": Blank, "Empty": Empty}.get(outcome, Unreadable)(body.decode())

    async def _ask(
        self, worker: Process, data: bytes, job: Job | PictureJob, limit: _TimeLimit
    ) -> tuple[str, bytes]:
        assert worker.stdin and worker.stdout
        # The process's own limit is only for when this one has died.
        longest = self._timeout * _MOST_STRETCH
        head = {"job": to_jsonable_python(job), "size": len(data), "timeout": longest}
        worker.stdin.write(json.dumps(head).encode() + b"\n")
        for start in range(0, len(data), 2**20):
            worker.stdin.write(data[start : start + 2**20])
            await worker.stdin.drain()
        while (reply := json.loads(await worker.stdout.readuntil()))["outcome"] == "working":
            limit.begin_again()
        return reply["outcome"], await worker.stdout.readexactly(reply["size"])

    async def _worker(self) -> Process:
        while self._idle:
            if (worker := self._idle.pop()).returncode is None:
                return worker
            self._running.discard(worker)
        # Not multiprocessing, which would run the caller's script again. -P keeps modules in the
        # working folder from shadowing ours, and a new session keeps Ctrl-C for the parent.
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "briefwire.documents.parser_process"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
            start_new_session=True,
        )
        self._running.add(worker)
        return worker

    async def _kill(self, worker: Process) -> None:
        self._running.discard(worker)
        with suppress(ProcessLookupError):
            if sys.platform == "linux" and worker.returncode is None:
                os.killpg(worker.pid, signal.SIGKILL)  # Its fork too.
            else:
                worker.kill()
        assert worker.stdout
        # An unread reply would keep the pipe open, and `wait` waiting.
        with suppress(RuntimeError):  # Someone is reading it already.
            await worker.stdout.read()
        await worker.wait()
