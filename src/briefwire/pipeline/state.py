"""The one reading of a run's log: its events by kind, and what they say of the run."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Self

from briefwire.bus.log import E, RunLog
from briefwire.schemas.base import WHOLE, Event
from briefwire.schemas.briefing import Usage
from briefwire.schemas.events import (
    FindingsExtracted,
    PlanApproved,
    ReportPublished,
    ResearchAccepted,
    ResearchEnded,
    RoundDecided,
    TopicDecomposed,
    UrlsSelected,
)
from briefwire.schemas.internal_events import (
    CallFinished,
    CallStarted,
    ReadingClosed,
    ResearchRejected,
    ResearchRequested,
    RoundPlanned,
    StopRequested,
)
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest


class RunState:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.events: list[Event] = []
        """In the order in which they were stored."""
        self.stage = "Queued"
        self._by_kind: defaultdict[str, dict[tuple[int, str], Event]] = defaultdict(dict)
        self._sequence = 0
        for event in events:
            self.add(event)

    @classmethod
    async def of(cls, log: RunLog) -> Self:
        state = cls()
        await state.catch_up(log)
        return state

    async def catch_up(self, log: RunLog) -> None:
        async for sequence, event in log.read(self._sequence):
            self._sequence = sequence
            self.add(event)

    async def look_up(self, log: RunLog, *kinds: type[Event]) -> None:
        """Reads only these events, of which a run has one each."""
        for kind in kinds:
            if event := await log.get(kind):
                self.add(event)

    def add(self, event: Event) -> None:
        """An event that it has already is passed over."""
        known, key = self._by_kind[event.name], (event.round, event.part)
        if key not in known:
            known[key] = event
            self.events.append(event)
            self.stage = _stage(event) or self.stage

    def get(self, kind: type[E], round: int = 0, part: str = WHOLE) -> E | None:
        event = self._by_kind[kind.name].get((round, part))
        return event if isinstance(event, kind) else None

    def all(self, kind: type[E], round: int | None = None) -> list[E]:
        """By round and part, never by arrival."""
        ordered = (event for _, event in sorted(self._by_kind[kind.name].items()))
        return [one for one in ordered if isinstance(one, kind) and round in (None, one.round)]

    @property
    def request(self) -> ResearchRequest | None:
        """None if it was rejected before it could be read."""
        requested = self.get(ResearchRequested)
        return requested.request if requested else None

    @property
    def topic(self) -> str:
        rejected = self.get(ResearchRejected)
        return self.request.topic if self.request else rejected.excerpt if rejected else ""

    @property
    def plan(self) -> Plan | None:
        """That of the latest round, or before the first, the approved or the proposed one."""
        if rounds := self.all(RoundPlanned):
            return rounds[-1].plan
        planned = self.get(PlanApproved) or self.get(TopicDecomposed)
        return planned.plan if planned else None

    @property
    def ended(self) -> ResearchEnded | None:
        return self.get(ResearchEnded)

    @property
    def awaits_review(self) -> bool:
        settled = self.get(PlanApproved) or self.get(StopRequested) or self.ended
        return bool(self.request and self.request.review and self.plan and not settled)

    @property
    def round(self) -> int:
        return len(self._by_kind[RoundPlanned.name])

    @property
    def pages_selected(self) -> int:
        return sum(len(selected.pages) for selected in self.all(UrlsSelected))

    @property
    def pages_read(self) -> int:
        return sum(not extracted.problem for extracted in self.all(FindingsExtracted))

    @property
    def findings(self) -> int:
        return sum(len(extracted.extraction.findings) for extracted in self.all(FindingsExtracted))

    @property
    def spent(self) -> Usage:
        """On the calls that have come back."""
        return sum((call.usage for call in self.all(CallFinished)), Usage())

    @property
    def usage(self) -> Usage:
        """On all calls. One that has not come back counts at its ceiling."""
        return sum(map(self.cost_of, self.all(CallStarted)), Usage())

    def cost_of(self, call: CallStarted) -> Usage:
        finished = self.get(CallFinished, call.round, call.part)
        return finished.usage if finished else call.ceiling


def _stage(event: Event) -> str:
    match event:
        case ResearchAccepted():
            return "Planning"
        case TopicDecomposed():
            return "Planned"
        case PlanApproved() | RoundPlanned():
            return "Searching"
        case UrlsSelected():
            return "Reading"
        case ReadingClosed():
            return "Weighing"
        case RoundDecided(go_on=False):
            return "Writing"
        case StopRequested():
            return "Stopping"
        case ReportPublished() | ResearchEnded():
            return "Done"
    return ""
