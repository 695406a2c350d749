"""Turns whatever was published to the bare `research.requested` subject into a run."""

import json

from briefwire.bus.consumer import Delivery
from briefwire.bus.link import Link
from briefwire.bus.log import RunLog
from briefwire.bus.subjects import SHARED
from briefwire.characters import storable
from briefwire.digests import short_hash
from briefwire.errors import Full, UsageError
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal import ResearchRejected, ResearchRequested
from briefwire.schemas.request import ResearchRequest
from briefwire.settings import Settings
from briefwire.steps.envelopes import unwrap
from briefwire.steps.queueing import check_room, run_id
from briefwire.validation import validated

EXCERPT_CHARACTERS = 300


async def take_in(link: Link, settings: Settings, delivery: Delivery) -> None:
    # With no id from the caller, the message's own place names the run, the same on redelivery.
    own = short_hash(delivery.stored_at.isoformat(), str(delivery.sequence))
    try:
        fields, envelope_id = unwrap(delivery)
        request = validated(ResearchRequest, fields)
        caller_id = request.id or envelope_id
        log = RunLog(link, run_id(caller_id) if caller_id else own, SHARED)
        if not await log.get(ResearchRequested) and not await log.get(ResearchEnded):
            await check_room(link, settings)
            await log.publish(ResearchRequested(request=request))
    except (UsageError, Full) as error:
        # Kept under a name of its own, so that the caller's id is still free for a second try.
        await reject(RunLog(link, own, SHARED), str(error), _topic_of(delivery.data))


async def reject(log: RunLog, reason: str, excerpt: str) -> None:
    rejected = ResearchRejected(reason=reason, excerpt=excerpt[:EXCERPT_CHARACTERS])
    await log.publish(ResearchEnded(status="failed", reason=(await log.publish(rejected)).reason))


def _topic_of(data: bytes) -> str:
    """Enough to tell which request it was. The rest may hold a key that was sent by mistake."""
    try:
        body = json.loads(data)
        return storable(str(body.get("data", body)["topic"]))
    except (ValueError, AttributeError, KeyError, TypeError, RecursionError):
        return f"(a message of {len(data):,} bytes with no topic)"
