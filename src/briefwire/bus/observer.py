"""Where telemetry attaches to the bus. The default observes nothing."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Protocol

from briefwire.bus.subjects import Address
from briefwire.schemas.base import Event
from briefwire.schemas.internal_events import CallStarted


class Observer:
    def handling(
        self, subscription: str, address: Address, headers: dict[str, str]
    ) -> AbstractContextManager[object]:
        """Encloses one attempt at one event; `headers` are those that the event came with."""
        return nullcontext()

    def calling(self, call: CallStarted, request: str) -> AbstractContextManager[object]:
        """Encloses a paid call and the publishing of its result. `request` is the text sent."""
        return nullcontext()

    def headers(self) -> dict[str, str]:
        """To be stored with the event that is being published."""
        return {}

    def published(self, event: Event) -> None:
        """Told only by the process whose write counted."""


class Observable(Protocol):
    observer: Observer


@contextmanager
def observing(bus: Observable, observer: Observer) -> Iterator[None]:
    """Add an observer to those that the connection has, for as long as the block lasts."""
    before = bus.observer
    bus.observer = _Both(before, observer)
    try:
        yield
    finally:
        bus.observer = before


class _Both(Observer):
    def __init__(self, first: Observer, second: Observer) -> None:
        self._first = first
        self._second = second

    @contextmanager
    def handling(
        self, subscription: str, address: Address, headers: dict[str, str]
    ) -> Iterator[None]:
        with (
            self._first.handling(subscription, address, headers),
            self._second.handling(subscription, address, headers),
        ):
            yield

    @contextmanager
    def calling(self, call: CallStarted, request: str) -> Iterator[None]:
        with self._first.calling(call, request), self._second.calling(call, request):
            yield

    def headers(self) -> dict[str, str]:
        return self._first.headers() | self._second.headers()

    def published(self, event: Event) -> None:
        self._first.published(event)
        self._second.published(event)
