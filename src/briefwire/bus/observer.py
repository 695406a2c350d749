"""Where telemetry attaches to the bus. The default observes nothing."""

from contextlib import AbstractContextManager, nullcontext

from briefwire.bus.subjects import Address
from briefwire.schemas.event import Event
from briefwire.schemas.internal import CallStarted


class Observer:
    def handling(
        self, duty: str, address: Address, headers: dict[str, str]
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
