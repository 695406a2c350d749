"""One request to a model through litellm, and whether its endpoint is up."""

import asyncio
import contextlib
import dataclasses
import math
import time
from collections.abc import AsyncIterator
from types import ModuleType
from typing import Any

from briefwire.bus.rate_limits import Pacer
from briefwire.errors import Failure, Transient, Unanswered
from briefwire.llm import litellm_import
from briefwire.llm.endpoints import Endpoint
from briefwire.llm.failures import BadRequest, as_failure
from briefwire.llm.requests import (
    ModelRequest,
    Option,
    litellm_arguments,
    named_options,
    options_of,
)
from briefwire.retry import LONGEST_WAIT
from briefwire.schemas.base import Record
from briefwire.schemas.briefing import Usage
from briefwire.schemas.limits import ModelSpec
from briefwire.text.characters import storable
from briefwire.text.tokens import count_tokens

_USUAL_SUSPECTS: set[Option] = {"response_format", "temperature", "reasoning"}
_MOST_CHARACTERS_PER_TOKEN = 12

PROBE_SECONDS = 15.0


class Completion(Record):
    text: str
    cut_off: bool = False


class OptionRejected(Transient):
    """The next request goes without it. That one is a new attempt, so the budget counts it."""


class Provider:
    """One endpoint, its queue, and what this process has learnt about it."""

    def __init__(self, endpoint: Endpoint, pacer: Pacer, timeout: float) -> None:
        self.endpoint = endpoint
        self.health = Health(timeout)
        self.ignores_schemas = False
        """Some servers accept `response_format` and do nothing with it."""
        self._pacer = pacer
        self._slots = asyncio.Semaphore(endpoint.concurrency)
        self._rejected: set[Option] = set()
        self._suspected: set[Option] = set()
        self._has_answered = False

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for this endpoint's queue and rate limit."""
        endpoint = self.endpoint
        await litellm_import.litellm()
        async with self._slots:
            if rate := endpoint.requests_per_minute:
                await self._pacer.wait(f"{endpoint.model} {endpoint.base_url}", 60 / rate)
            yield

    async def complete(self, spec: ModelSpec, request: ModelRequest) -> tuple[Completion, Usage]:
        """Makes at most one request."""
        if self.ignores_schemas:
            request = dataclasses.replace(request, show_schema=True)
        try:
            response = await self._send(await litellm_import.litellm(), spec, request)
        except OptionRejected:
            raise
        except Transient as failure:
            raise self.health.failed(failure) from None
        self.health.answered()
        self._has_answered = True
        return _read(response, spec, request)

    async def _send(self, litellm: ModuleType, spec: ModelSpec, request: ModelRequest) -> Any:
        left_out, timeout = self._rejected | self._suspected, self.health.timeout
        options = [option for option in options_of(self.endpoint) if option not in left_out]
        if self.endpoint.is_ollama:
            # litellm looks an unlisted model up with a request that blocks the event loop.
            listing = {"litellm_provider": "ollama_chat", "mode": "chat"}
            litellm.model_cost.setdefault(spec.name, listing)
        arguments = litellm_arguments(self.endpoint, spec, request, options)
        try:
            async with asyncio.timeout(timeout):
                response = await litellm.acompletion(**arguments, timeout=timeout + 1)
        except TimeoutError:
            raise Unanswered(
                f"the model {spec.name} gave no reply in {timeout:g} s (BRIEFWIRE_MODEL_TIMEOUT)"
            ) from None
        except Exception as error:
            named = named_options(str(error).replace(spec.name.partition("/")[2], ""), options)
            if not (named and isinstance(error, litellm.UnsupportedParamsError)):
                raise self._learn_from(as_failure(error, self.endpoint), named, options) from None
            # litellm itself refused, so nothing was sent.
            self._rejected |= named
            return await self._send(litellm, spec, request)
        if not response.choices:
            raise Transient(f"the model {spec.name} sent a reply with nothing in it")
        return response

    def _learn_from(self, failure: Failure, named: set[Option], sent: list[Option]) -> Failure:
        is_bad_request = isinstance(failure, BadRequest)
        # Some servers report a `response_format` that they cannot take as their own error.
        is_own_error = type(failure) is Transient and "response_format" in named
        if named and (is_bad_request or is_own_error):
            self._rejected |= named
            return OptionRejected(str(failure))
        if is_bad_request and not self._has_answered:
            # It names nothing, so try without them. If they were not sent, they are cleared.
            self._suspected = _USUAL_SUSPECTS.intersection(sent)
            return OptionRejected(str(failure)) if self._suspected else failure
        return failure


def _read(response: Any, spec: ModelSpec, request: ModelRequest) -> tuple[Completion, Usage]:
    choice = response.choices[0]
    text = storable(choice.message.content or "")
    # A server that ignores `max_tokens` must not fill the log.
    longest = request.max_tokens * _MOST_CHARACTERS_PER_TOKEN
    cut_off = choice.finish_reason == "length" or len(text) > longest
    counted = getattr(response, "usage", None)
    sent = request.instructions + request.material
    written = text + (getattr(choice.message, "reasoning_content", None) or "")
    prompt_tokens = int(_figure(counted, "prompt_tokens") or count_tokens(sent))
    completion_tokens = int(_figure(counted, "completion_tokens") or count_tokens(written))
    cost = _figure(counted, "cost")
    if not cost and spec.price:
        cost = spec.price.of(prompt_tokens, completion_tokens)
    usage = Usage(
        model_calls=1,
        prompt_tokens=prompt_tokens,
        completion_tokens=completion_tokens,
        cost_usd=cost,
    )
    return Completion(text=text[:longest], cut_off=cut_off), usage


def _figure(counted: object, name: str) -> float | None:
    value = getattr(counted, name, None)
    return value if isinstance(value, int | float) and 0 <= value < math.inf else None


class Health:
    """An endpoint is down once a call has used up its retries while no other got an answer.

    Calls are then tried once each, and briefly if it hangs. The first answer ends that, and so
    does time, which gives a model that is merely slow its whole time limit again.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._answered_at = self._failed_at = self._down_until = -math.inf
        self._hangs = False

    @property
    def timeout(self) -> float:
        return min(self._timeout, PROBE_SECONDS) if self._is_down and self._hangs else self._timeout

    def answered(self) -> None:
        self._answered_at, self._down_until = time.monotonic(), -math.inf

    def failed(self, failure: Transient) -> Transient:
        """The failure to record. Whether to retry is stored with it, so a replay does the same."""
        self._failed_at = time.monotonic()
        return type(failure)(str(failure), 2 * LONGEST_WAIT) if self._is_down else failure

    def gave_up(self, failure: Transient, began: float) -> None:
        # Failures that were only replayed from the log say nothing about the present.
        if self._answered_at < began <= self._failed_at and not self._is_down:
            self._down_until = time.monotonic() + max(self._timeout, LONGEST_WAIT)
            self._hangs = isinstance(failure, Unanswered)

    @property
    def _is_down(self) -> bool:
        return time.monotonic() < self._down_until
