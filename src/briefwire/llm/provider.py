"""One request to a model, and whether its endpoint is up."""

import asyncio
import contextlib
import dataclasses
import math
import time
from collections.abc import AsyncIterator
from typing import Any

import httpx

from briefwire.bus.rate_limits import Pacer
from briefwire.errors import Busy, Failure, OptionRejected, TooLarge, Transient, Unanswered
from briefwire.llm import litellm_import
from briefwire.llm.endpoints import Endpoint
from briefwire.llm.failures import BadRequest, NotSent, ProviderError, as_failure
from briefwire.llm.replies import without_thinking
from briefwire.llm.requests import (
    ModelRequest,
    Option,
    named_option,
    next_suspects,
    options_of,
    request_fields,
)
from briefwire.llm.routes import Json, directly, through_litellm
from briefwire.llm.slots import Slots
from briefwire.llm.thinking import Thinking
from briefwire.retry import LONGEST_MODEL_WAIT, LONGEST_WAIT
from briefwire.schemas.base import Record
from briefwire.schemas.briefing import Usage
from briefwire.schemas.limits import ModelSpec
from briefwire.text.characters import storable
from briefwire.text.tokens import count_tokens
from briefwire.web.replies import at

_MOST_CHARACTERS_PER_TOKEN = 12
_EMPTY_THOUGHT = 30
"""With thinking off, some models still write the tags, in at most this many characters."""

PROBE_SECONDS = 15.0


class Completion(Record):
    text: str
    cut_off: bool = False
    withheld: bool = False
    """The provider's filter stopped the reply, or the model declined to give one."""
    cap: int = 0
    """The tokens that the reply was allowed, thinking included."""
    thinking_tokens: int = 0


class Provider:
    """One endpoint, its queue, and what this process has learnt about it."""

    def __init__(
        self, endpoint: Endpoint, pacer: Pacer, http: httpx.AsyncClient, timeout: float
    ) -> None:
        self.endpoint = endpoint
        self.health = Health(timeout)
        self.thinking = Thinking()
        self.ignores_schemas = False
        """Some servers accept `response_format` and do nothing with it."""
        self._pacer = pacer
        self._http = http
        self._slots = Slots(endpoint.concurrency)
        self._rejected: set[Option] = set()
        self._suspected: set[Option] = set()
        self._has_answered = False

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for this endpoint's queue and rate limit."""
        endpoint = self.endpoint
        if endpoint.needs_litellm:
            await litellm_import.litellm()  # Before the call's time limit begins.
        async with self._slots.take():
            if rate := endpoint.requests_per_minute:
                await self._pacer.wait(f"{endpoint.model} {endpoint.base_url}", 60 / rate)
            yield

    async def complete(self, spec: ModelSpec, request: ModelRequest) -> tuple[Completion, Usage]:
        """Makes at most one request."""
        if self.ignores_schemas:
            request = dataclasses.replace(request, show_schema=True)
        try:
            response = await self._send(spec, request)
        except OptionRejected:
            raise
        except TooLarge as failure:
            had = self.thinking.room(spec)
            self.thinking.shrink()
            if self.thinking.room(spec) < min(had, request.thinking_tokens):
                raise OptionRejected(str(failure)) from None
            raise
        except Transient as failure:
            recorded = self.health.failed(failure)
            wait = recorded.retry_after or 0
            if isinstance(recorded, Busy) and wait <= LONGEST_MODEL_WAIT:
                self._slots.slow_down(wait)
            raise recorded from None
        self.health.answered()
        self._slots.speed_up()
        completion, usage = _read(response, spec, request)
        self.thinking.saw(completion.thinking_tokens)
        return completion, usage

    async def _send(self, spec: ModelSpec, request: ModelRequest) -> Json:
        suspected, timeout = self._suspected, self.health.timeout
        wanted = options_of(self.endpoint, spec, thinks=self.thinking.room(spec) > 0)
        options = [option for option in wanted if option not in self._rejected | suspected]
        fields = request_fields(self.endpoint, spec, request, options)
        try:
            async with asyncio.timeout(timeout):
                if self.endpoint.needs_litellm:
                    response = await through_litellm(self.endpoint, fields, timeout + 1)
                else:
                    response = await directly(self._http, self.endpoint, fields)
        except TimeoutError:
            raise Unanswered(
                f"the model {spec.name} gave no reply in {timeout:g} s (BRIEFWIRE_MODEL_TIMEOUT)"
            ) from None
        except ProviderError as error:
            said = error.said.replace(spec.name.split("/", 1)[-1], "")
            named = named_option(said, options)
            if not (named and isinstance(error, NotSent)):
                failure = as_failure(error, self.endpoint)
                if named == "no_thinking" and "mandatory" in said:
                    self.thinking.saw(1)
                raise self._learn_from(failure, named, options, suspected) from None
            self._rejected.add(named)
            return await self._send(spec, request)
        if not at(response, "choices", 0, "message"):
            raise Transient(f"the model {spec.name} sent a reply with nothing in it")
        if not self._has_answered:
            self._has_answered, self._suspected = True, suspected
        return response

    def _learn_from(
        self, failure: Failure, named: Option | None, sent: list[Option], suspected: set[Option]
    ) -> Failure:
        is_bad_request = isinstance(failure, BadRequest)
        # Some servers report a `response_format` that they cannot take as their own error.
        is_own_error = type(failure) is Transient and named in ("response_format", "bounds")
        if named and (is_bad_request or is_own_error):
            self._rejected.add(named)
            return OptionRejected(str(failure))
        if not is_bad_request:
            return failure
        if self._has_answered:
            # Another call may have found the fault while this one was under way.
            return failure if suspected == self._suspected else OptionRejected(str(failure))
        self._suspected = next_suspects(sent, suspected)
        return OptionRejected(str(failure)) if self._suspected else failure


def _read(response: Json, spec: ModelSpec, request: ModelRequest) -> tuple[Completion, Usage]:
    message, finish = (at(response, "choices", 0, name) for name in ("message", "finish_reason"))
    text = storable(_text(at(message, "content")))
    # A server that ignores `max_tokens` must not fill the log.
    longest = request.cap * _MOST_CHARACTERS_PER_TOKEN
    cut_off = finish == "length" or len(text) > longest
    counted = response.get("usage")
    sent = request.instructions + request.material
    written = text + _text(at(message, "reasoning_content") or at(message, "reasoning"))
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
    thought = _figure(at(counted, "completion_tokens_details"), "reasoning_tokens")
    answer = without_thinking(text[:longest])
    shows_thinking = len(written[:longest].strip()) - len(answer) > _EMPTY_THOUGHT
    if not thought and (shows_thinking or (cut_off and not answer)):
        # Local servers do not count thinking apart, and some hide it.
        thought = max(1, completion_tokens - count_tokens(answer))
    declined = not answer and bool(at(message, "refusal"))
    completion = Completion(
        text=text[:longest],
        cut_off=cut_off,
        withheld=declined or finish == "content_filter",
        cap=request.cap,
        thinking_tokens=int(thought or 0),
    )
    return completion, usage


def _text(content: Any) -> str:
    """Some servers give a list of parts, of which only some are the answer."""
    parts = [at(part, "text") for part in content] if isinstance(content, list) else [content]
    return "".join(part for part in parts if isinstance(part, str))


def _figure(counted: object, name: str) -> float | None:
    value = at(counted, name)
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
        return type(failure)(str(failure), 2 * LONGEST_MODEL_WAIT) if self._is_down else failure

    def gave_up(self, failure: Transient, began: float) -> None:
        # Failures that were only replayed from the log say nothing about the present.
        if self._answered_at < began <= self._failed_at and not self._is_down:
            self._down_until = time.monotonic() + max(self._timeout, LONGEST_WAIT)
            self._hangs = isinstance(failure, Unanswered)

    @property
    def _is_down(self) -> bool:
        return time.monotonic() < self._down_until
