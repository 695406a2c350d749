from collections.abc import Collection, Iterable
from typing import Any

from briefwire.bus.handlers import Handler
from briefwire.errors import BriefwireError
from briefwire.schemas.event import Event


class BadWiring(BriefwireError):
    """The handlers do not form a pipeline in which every run can reach its end."""


def check_wiring(
    handlers: Collection[Handler[Any, Any]],
    entries: Iterable[type[Event]],
    records: Iterable[type[Event]],
) -> None:
    """`entries` come from outside the services; `records` are written to be read, not handled."""
    reachable = set(entries)
    while more := {e for h in handlers if h.consumes in reachable for e in h.emits} - reachable:
        reachable |= more
    handled = {h.consumes for h in handlers} | set(records)
    problems = [
        *(
            f"{h.name} waits for {h.consumes.name}, which no run can reach"
            for h in handlers
            if h.consumes not in reachable
        ),
        *sorted(f"nothing handles {event.name}" for event in reachable - handled),
    ]
    if problems:
        raise BadWiring("the services are wired wrongly: " + "; ".join(problems))
