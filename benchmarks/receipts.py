"""Matches what the meter served against what was stored, to tell which calls were paid twice."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextvars import ContextVar

from aiohttp import web

from benchmarks.closed_web.meter import Request
from benchmarks.closed_web.server import ClosedWeb
from briefwire.schemas.internal_events import CallFinished

_serial: ContextVar[int | None] = ContextVar("serial", default=None)


class Receipts:
    """Stamps each paid reply with its number on the meter, which is then stored with it."""

    def __init__(self, closed_web: ClosedWeb) -> None:
        self._requests: list[Request] = []
        closed_web.meter.intercept = self._number
        closed_web.app.middlewares.append(self._stamp)

    async def _number(self, request: Request) -> None:
        if request.kind != "page":
            _serial.set(len(self._requests))
            self._requests.append(request)

    @web.middleware
    async def _stamp(self, request: web.Request, handler) -> web.StreamResponse:
        _serial.set(None)
        response = await handler(request)
        if _serial.get() is None:
            return response
        stamp, body = f"receipt-{_serial.get()}", json.loads(response.text)
        for result in body.get("results", ()):
            result["author"] = stamp
        for message in (choice["message"] for choice in body.get("choices", ())):
            message["content"] = message["content"].replace("{", f'{{"stamp": "{stamp}", ', 1)
        return web.json_response(body)

    def audit(self, calls: Sequence[CallFinished]) -> dict[str, object]:
        """Runs may ask the same thing, so a request is put down to the next stored one like it."""
        replied = [call for call in calls if not call.failure]
        stored = {int(n) for call in replied for n in re.findall(r"receipt-(\d+)", call.reply)}
        steps = Counter((call.run, call.round, call.step) for call in replied)
        alike: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
        for serial, request in enumerate(self._requests):
            alike[request.kind, request.input].append(serial in stored)
        after_stored = sum(kept[::-1].index(True) for kept in alike.values() if any(kept))
        return {
            "calls_on_the_meter": len(self._requests),
            "calls_stored": len(stored),
            "stored_calls_paid_again": after_stored + sum(steps.values()) - len(steps),
            "calls_lost_in_flight": len(self._requests) - len(stored) - after_stored,
            "attempts_stored_as_failed": dict(Counter(c.failure for c in calls if c.failure)),
        }
