"""What a callback says, and the record of the attempts to deliver it."""

import json
from typing import Literal

from briefwire.bus.log import RunLog
from briefwire.schemas.base import Record
from briefwire.schemas.events import ReportPublished, ResearchEnded
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.schemas.request import ResearchRequest

KEY = "callback"


class CallbackState(Record):
    status: Literal["pending", "delivered", "failed"] = "pending"
    attempts: int = 0
    problem: str = ""
    """Why the last attempt failed."""


class Attempts(Record):
    version: int = 1
    state: CallbackState = CallbackState()
    due: float = 0.0
    """When the next one may be made."""


async def callback_state(log: RunLog) -> CallbackState | None:
    requested = await log.get(ResearchRequested)
    if not (requested and requested.request.callback_url):
        return None
    return (await log.kv.get(KEY, Attempts) or Attempts()).state


async def message(log: RunLog, request: ResearchRequest, ended: ResearchEnded) -> bytes:
    """The same bytes on every attempt."""
    published = await log.has(ReportPublished)
    data = {
        "run": log.run,
        "id": request.id,
        "topic": request.topic,
        "status": ended.status,
        "reason": ended.reason,
        "report": f"/api/runs/{log.run}/report.json" if published else None,
    }
    envelope = {"type": ended.name, "timestamp": ended.at.isoformat(), "data": data}
    return json.dumps(envelope).encode()
