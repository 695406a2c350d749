"""A run's public events as server-sent events. An event's id is its place in the stream."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Header, Response
from sse_starlette import EventSourceResponse

from briefwire.runs.status import end_sequence, find_run
from briefwire.schemas.base import Event
from briefwire.schemas.events import PUBLIC_EVENTS
from briefwire.services.gateway.bodies import RunId
from briefwire.services.gateway.context import Gateway
from briefwire.services.gateway.live_runs import LiveRuns

STALLED_SECONDS = 60

_EXAMPLE = (
    'id: 812\nevent: research.ended\ndata: {"run": "3f9c2a71d04be865", "status": "complete"}\n\n'
)
_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"content": {"text/event-stream": {"example": _EXAMPLE}}},
    204: {"description": "The run has ended, and there is nothing after `Last-Event-ID`."},
}

router = APIRouter(tags=["runs"])


@router.get("/api/runs/{run}/events", response_class=Response, responses=_RESPONSES)
async def follow_run(
    run: RunId, gateway: Gateway, last_event_id: Annotated[int, Header(ge=0)] = 0
) -> Response:
    """From the start or from `Last-Event-ID`, up to and including `research.ended`."""
    end = await end_sequence(await find_run(gateway.bus, run))
    if end and end <= last_event_id:
        # A browser reconnects for ever to a stream that merely closes.
        return Response(status_code=204)
    return event_stream(_frames(gateway.live_runs, run, last_event_id))


def event_stream(frames: AsyncIterator[Any]) -> Response:
    return EventSourceResponse(frames, sep="\n", send_timeout=STALLED_SECONDS)


async def _frames(live_runs: LiveRuns, run: str, after: int) -> AsyncIterator[bytes]:
    async with contextlib.aclosing(live_runs.follow(run)) as batches:
        async for batch in batches:
            frames = [
                _frame(sequence, event)
                for sequence, event in batch
                if sequence > after and type(event) in PUBLIC_EVENTS
            ]
            if frames:
                yield "".join(frames).encode()


def _frame(sequence: int, event: Event) -> str:
    data = event.model_dump_json(exclude={"request": {"callback_url"}})
    return f"id: {sequence}\nevent: {event.name}\ndata: {data}\n\n"
