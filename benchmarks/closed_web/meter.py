"""Counts, delays and fails the requests that the closed web gets."""

import asyncio
import contextlib
import math
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field

from aiohttp import web

from benchmarks.support.servers import until


def tokens(text: str) -> int:
    return math.ceil(len(text) / 4)


@dataclass(frozen=True)
class Latency:
    first_token: float = 0
    tokens_per_second: float = math.inf
    search: float = 0
    page: float = 0


BASELINE = Latency(first_token=0.5, tokens_per_second=200, search=0.3, page=0.3)


@dataclass
class Request:
    kind: str
    """`llm`, `search` or `page`."""
    input: str
    """The prompt, the query or the page's id."""
    step: str = ""
    body: dict = field(default_factory=dict)
    reply: str = ""
    outcome: str = "pending"
    depth: int = 0
    """For a model call: one more than the deepest that had finished when it began."""
    start: float = field(default_factory=time.time)
    end: float = 0


class Meter:
    def __init__(self, refusals: dict[str, float] | None = None, seed: int = 0) -> None:
        """`refusals` is the share of each kind of request that gets a 429."""
        self.requests: list[Request] = []
        self.refusals = refusals or {}
        self.intercept: Callable[[Request], Awaitable[None]] | None = None
        """Sees each request first. It may wait, raise an HTTP error, or set a model's reply."""
        self._seed = seed
        self._tries: Counter[tuple[str, int]] = Counter()
        self._depth = 0

    def of(self, kind: str, step: str | None = None) -> list[Request]:
        return [r for r in self.requests if r.kind == kind and step in (None, r.step)]

    def reset(self) -> None:
        self.requests.clear()
        self._tries.clear()
        self._depth = 0

    @contextlib.asynccontextmanager
    async def serving(self, request: Request, delay: float) -> AsyncIterator[None]:
        self.requests.append(request)
        request.depth = self._depth + 1
        try:
            if self.intercept:
                await self.intercept(request)
            if self._is_refused(request):
                raise http_error(web.HTTPTooManyRequests, "Slow down")
            await asyncio.sleep(delay)
            yield
            request.outcome = "ok"
            if request.kind == "llm":
                self._depth = max(self._depth, request.depth)
        except web.HTTPException as error:
            request.outcome = str(error.status)
            raise
        except asyncio.CancelledError:
            request.outcome = "abandoned"
            raise
        finally:
            request.end = time.time()

    def _is_refused(self, request: Request) -> bool:
        """Drawn from the request and its try, so that the order of arrival does not matter."""
        if not (share := self.refusals.get(request.kind)):
            return False
        self._tries[key := (request.kind, hash(request.input))] += 1
        return random.Random(f"{self._seed} {self._tries[key]} {request.input}").random() < share


def http_error(kind: type[web.HTTPException], message: str, **headers: str) -> web.HTTPException:
    body = web.json_response({"error": {"message": message}}).text
    return kind(text=body, content_type="application/json", headers=headers)


class Hold:
    """Makes the closed web keep the requests that `which` picks waiting, until `release`."""

    def __init__(self, meter, which):
        self.held = []
        self._which = which
        self._released = asyncio.Event()
        meter.intercept = self._intercept

    async def _intercept(self, request):
        if self._which(request):
            self.held.append(request)
            await self._released.wait()

    async def reached(self, count=1):
        await until(lambda: len(self.held) >= count)

    def release(self):
        self._released.set()
