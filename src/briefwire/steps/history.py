"""A run's events in memory, for those who need the whole of it."""

from collections.abc import Iterable

from briefwire.bus.log import E, RunLog
from briefwire.schemas.briefing import Usage
from briefwire.schemas.event import WHOLE, Event
from briefwire.schemas.internal import CallFinished, CallStarted


class History:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self._events: dict[tuple[str, int, str], Event] = {}
        self._sequence = 0
        for event in events:
            self.add(event)

    @property
    def events(self) -> list[Event]:
        """In the order in which they were stored."""
        return list(self._events.values())

    def add(self, event: Event) -> None:
        self._events[event.name, event.round, event.part] = event

    async def catch_up(self, log: RunLog) -> "History":
        async for sequence, event in log.read(self._sequence):
            self._sequence = sequence
            self.add(event)
        return self

    def get(self, kind: type[E], round: int = 0, part: str = WHOLE) -> E | None:
        event = self._events.get((kind.name, round, part))
        return event if isinstance(event, kind) else None

    def all(self, kind: type[E], round: int | None = None) -> list[E]:
        """By round and part, never by arrival."""
        found = (e for e in self._events.values() if isinstance(e, kind))
        return sorted(
            (e for e in found if round in (None, e.round)), key=lambda e: (e.round, e.part)
        )

    def cost_of(self, call: CallStarted) -> Usage:
        """A call that has not come back counts at its ceiling."""
        finished = self.get(CallFinished, call.round, call.part)
        return finished.usage if finished else call.ceiling

    @property
    def usage(self) -> Usage:
        return sum(map(self.cost_of, self.all(CallStarted)), Usage())
