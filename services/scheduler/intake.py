"""Takes whatever was published to the bare `refresh.requested` subject."""

import contextlib

import structlog
from pydantic import ConfigDict

from briefwire.bus.consumer import Delivery
from briefwire.errors import Full, UsageError
from briefwire.schemas.base import Record
from briefwire.steps.envelopes import unwrap
from briefwire.validation import validated
from briefwire.watches.refreshing import Refresher
from briefwire.watches.store import UnknownWatch

logger = structlog.get_logger()


class RefreshRequest(Record):
    model_config = ConfigDict(extra="forbid")

    watch: str | None = None
    """Every watch, if none is named."""
    id: str | None = None
    """Requests with the same id are one refresh."""


async def take_in(refresher: Refresher, delivery: Delivery) -> None:
    try:
        fields, envelope_id = unwrap(delivery)
        asked = validated(RefreshRequest, fields)
        # With no id from the caller, the message's own place is the same on redelivery.
        key = asked.id or envelope_id or f"{delivery.stored_at.isoformat()} {delivery.sequence}"
        for id in await _meant(refresher, asked):
            # A refresh that finds no room is claimed by then, and the agenda submits it later.
            with contextlib.suppress(UnknownWatch, Full):
                await refresher.request(id, key)
    except (UsageError, UnknownWatch) as error:
        logger.warning("refresh refused", reason=str(error))


async def _meant(refresher: Refresher, asked: RefreshRequest) -> list[str]:
    if asked.watch is None:
        return [watch.id for watch in await refresher.watches.all()]
    return [(await refresher.watches.get(asked.watch)).id]
