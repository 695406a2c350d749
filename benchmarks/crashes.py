"""Crashes each handler before and after each of its writes, and compares the briefings."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from benchmarks.closed_web.server import ClosedWeb
from benchmarks.fleet import Fleet, running_fleet
from benchmarks.receipts import Receipts
from benchmarks.workload import Workload, arguments, print_figures
from briefwire.bus.connection import Connection
from briefwire.bus.observer import Observer
from briefwire.bus.subjects import SHARED, Address
from briefwire.pipeline.state import RunState
from briefwire.runs.status import find_run
from briefwire.runtime.connect import open_bus
from briefwire.runtime.hosting import hosting
from briefwire.runtime.logs import configure_logs
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.internal_events import CallFinished
from briefwire.settings import load_settings

VARYING = {"run", "usage", "seconds", "date", "author"}
"""The run's id, its usage and timings, and the field that carries a search's receipt."""


class Point(NamedTuple):
    side: str
    subscription: str
    write: str
    """What is written: an event's name, a store's, or a paid call's event and step."""
    place: str
    """Which of them: the round and part."""


@dataclass
class _Attempt:
    subscription: str
    address: Address
    task: asyncio.Task
    dead: bool = False


class Crasher(Observer):
    """Stops a handler dead at a write: nothing that it had started writes again."""

    def __init__(self, bus: Connection) -> None:
        self.crashes_at: Callable[[Point], bool] = lambda _: False
        self._attempt: ContextVar[_Attempt | None] = ContextVar("attempt", default=None)
        self._put, bus.put, bus.observer = bus.put, self._put_or_crash, self

    @contextlib.contextmanager
    def handling(
        self, subscription: str, address: Address, headers: dict[str, str]
    ) -> Iterator[None]:
        self._attempt.set(_Attempt(subscription, address, asyncio.current_task()))
        yield

    async def _put_or_crash(self, subject: str, *message) -> None:
        self._pass("before", subject)
        await self._put(subject, *message)
        self._pass("after", subject)

    def _pass(self, side: str, subject: str) -> None:
        if not (attempt := self._attempt.get()) or ".attempt.failed." in subject:
            return
        if attempt.dead or self.crashes_at(
            Point(side, attempt.subscription, *_what(subject, attempt))
        ):
            attempt.dead = True
            if attempt.task is not asyncio.current_task():
                attempt.task.cancel()
            raise asyncio.CancelledError


def _what(subject: str, attempt: _Attempt) -> tuple[str, str]:
    if not subject.startswith("briefwire."):
        store = subject.removeprefix("$KV.").partition(".")[0]
        return store, f"{attempt.address.round}.{attempt.address.part}"
    name, _, _, round, part = Address.parse(subject)
    step = re.split("[-_]", part)[0] if name.startswith("call.") else ""
    return f"{name} {step}".strip(), f"{round}.{part}"


class Trial:
    """One topic, researched again and again by a worker that can be made to crash."""

    def __init__(self, fleet: Fleet, crasher: Crasher, receipts: Receipts) -> None:
        self._fleet, self._crasher, self._receipts = fleet, crasher, receipts
        self._calls: list[CallFinished] = []

    async def research(self, crashes_at: Callable[[Point], bool], **request) -> dict:
        """The briefing without what may vary, and the paid steps that it was made from."""
        self._crasher.crashes_at, client = crashes_at, self._fleet.client
        run = await client.submit(**request, fresh=True)
        briefing = await client.wait(run)
        calls = (await RunState.of(await find_run(self._fleet.bus, run))).all(CallFinished)
        self._calls += calls
        return {**essence(briefing), "paid": [call.step for call in calls if not call.failure]}

    def audit(self) -> dict[str, object]:
        return self._receipts.audit(self._calls)


def essence(briefing: Briefing) -> dict:
    def strip(value):
        if isinstance(value, dict):
            return {key: strip(inner) for key, inner in value.items() if key not in VARYING}
        return [strip(inner) for inner in value] if isinstance(value, list) else value

    return strip(briefing.model_dump(mode="json"))


@contextlib.asynccontextmanager
async def running_trial(documents: list[dict]) -> AsyncIterator[Trial]:
    receipts = Receipts(web := ClosedWeb(documents))
    async with (
        web.running(),
        running_fleet(web.environment(), services=()) as fleet,
        open_bus(settings := load_settings()) as bus,
    ):
        crasher = Crasher(bus)
        async with hosting(settings, bus, SHARED):
            yield Trial(fleet, crasher, receipts)


def once_at(points: set, key: Callable[[Point], object] = lambda point: point):
    """Crashes at each of the points once, and takes it from the set."""

    def crashes_at(point: Point) -> bool:
        due = key(point) in points
        points.discard(key(point))
        return due

    return crashes_at


async def measure(work: Workload, most: int) -> dict[str, object]:
    request = {"topic": work.questions[0], "max_sources": 3, "rounds": 2}
    async with running_trial(work.documents) as trial:
        seen: set[Point] = set()
        calm = await trial.research(seen.add, **request)
        points = sorted(seen)[:: -(-len(seen) // most)]
        crashed, changed = 0, []
        for point in points:
            due = {point}
            if await trial.research(once_at(due), **request) != calm:
                changed.append(point)
            crashed += not due
        return {
            "handlers_that_write": len({point.subscription for point in seen}),
            "crash_points": len(seen),
            "tried": len(points),
            "reached_(a_join's_closer_varies)": crashed,
            "briefings_changed": changed or 0,
            **trial.audit(),
        }


if __name__ == "__main__":
    configure_logs("error")
    given = arguments(__doc__, runs=1000).parse_args()
    print_figures(asyncio.run(measure(Workload.of(given.data), given.runs)))
