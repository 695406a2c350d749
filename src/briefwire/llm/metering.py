"""The model client that handlers get: each call is bounded, stored and charged to an allowance."""

import contextlib
import itertools
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import httpx

from briefwire.bus.log import RunLog
from briefwire.bus.paid_calls import Call, pay
from briefwire.bus.rate_limits import Pacer
from briefwire.digests import short_hash
from briefwire.errors import BudgetSpent, Busy, Failure, TooLarge, Transient
from briefwire.llm.allowance import Allowance
from briefwire.llm.client import Prompt, Reply
from briefwire.llm.endpoints import endpoints, provider_of
from briefwire.llm.failures import is_out_of_tokens
from briefwire.llm.provider import Completion, Provider
from briefwire.llm.replies import Malformed, parse_reply, strict_schema, without_thinking
from briefwire.llm.requests import ModelRequest
from briefwire.llm.thinking import THINKING_TOKENS, less_thinking
from briefwire.schemas.briefing import Usage
from briefwire.schemas.internal_events import CallFinished
from briefwire.schemas.limits import Budget, ModelSpec, Tier
from briefwire.settings import Settings
from briefwire.text.tokens import MARGIN, token_bound

Providers = dict[Tier, Provider]

SCHEMA_TOKENS = 600
"""Room kept for the reply's schema, which some providers put into the prompt."""

FRAMING = 20

_NOT_SENT = "not sent"
"""Stored for a call whose room for thinking changed while it waited. Its ceiling was announced
with the old room, so it is made as a new call."""


def open_providers(settings: Settings, pacer: Pacer, http: httpx.AsyncClient) -> Providers:
    by_tier = endpoints(settings.environment)
    shared = {e: Provider(e, pacer, http, settings.model_timeout) for e in by_tier.values()}
    return {tier: shared[endpoint] for tier, endpoint in by_tier.items()}


@dataclass(frozen=True)
class MeteredClient:
    log: RunLog
    round: int
    specs: dict[Tier, ModelSpec]
    providers: Providers
    allowance: Allowance

    def window(self, tier: Tier) -> int:
        spec = self.specs[tier]
        return int((less_thinking(spec, spec.window) - SCHEMA_TOKENS) / MARGIN)

    def affordable(self, tier: Tier) -> int:
        spec = self.specs[tier]
        tokens = less_thinking(spec, self.allowance.left.tokens_at(spec.price))
        return max(0, int((tokens - SCHEMA_TOKENS) / MARGIN))

    def split(self, weights: Sequence[float]) -> list[Self]:
        return [replace(self, allowance=allowance) for allowance in self.allowance.split(weights)]

    async def ask(
        self, step: str, tier: Tier, prompt: Prompt, reply: type[Reply], *, max_tokens: int
    ) -> Reply:
        request = ModelRequest(
            instructions=prompt.instructions,
            material=prompt.material,
            schema=strict_schema(reply),
            max_tokens=max_tokens,
            at_known_price=self.allowance.left.usd is not None,
        )
        try:
            return await self._reply(step, tier, self._fitted(tier, request), reply)
        except Malformed as fault:
            note = f"\n\nYour last reply could not be used: {fault}."
            again = replace(request, instructions=request.instructions + note, show_schema=True)
        try:
            parsed = await self._reply(step, tier, self._fitted(tier, again), reply)
        except Malformed as fault:
            name = self.specs[tier].name
            raise Malformed(f"the model {name} twice gave an unusable reply: {fault}") from None
        if provider := self.providers.get(tier):
            provider.ignores_schemas = True
        return parsed

    async def _reply(
        self, step: str, tier: Tier, request: ModelRequest, kind: type[Reply]
    ) -> Reply:
        completion = await self._complete(step, tier, request)
        with contextlib.suppress(Malformed):
            if completion.cut_off and without_thinking(completion.text).startswith(("{", "```")):
                # Some models finish the object, and then pad or repeat it until they are stopped.
                return parse_reply(completion.text, kind)
        if not request.thinking_tokens and (roomier := self._roomier(tier, request, completion)):
            return await self._reply(step, tier, roomier, kind)
        model = f"the model {self.specs[tier].name}"
        if completion.withheld:
            raise Failure(f"{model} withheld its reply as against its content policy")
        if completion.cut_off:
            raise TooLarge(f"{model} was cut off before it had finished")
        return parse_reply(completion.text, kind)

    def _roomier(
        self, tier: Tier, request: ModelRequest, completion: Completion
    ) -> ModelRequest | None:
        """The request with more room, if thinking cut its reply off: a smaller one would not do."""
        cap = max(completion.cap, request.cap)
        crowded_out = completion.thinking_tokens > cap - request.max_tokens
        if not completion.cut_off or not (
            crowded_out or "{" not in without_thinking(completion.text)
        ):
            return None
        wanted = max(
            THINKING_TOKENS, 3 * completion.thinking_tokens, 2 * (cap - request.max_tokens)
        )
        roomier = replace(request, thinking_tokens=min(wanted, self._spare(tier, request)))
        return roomier if roomier.cap > cap else None

    def _with_known_room(self, tier: Tier, request: ModelRequest) -> ModelRequest:
        """With the room for thinking that this process knows of, as far as it can be paid for."""
        provider = self.providers.get(tier)
        known = provider.thinking.room(self.specs[tier]) if provider else 0
        room = max(request.thinking_tokens, min(known, self._spare(tier, request)))
        return replace(request, thinking_tokens=room)

    def _spare(self, tier: Tier, request: ModelRequest) -> int:
        room = self._reply_room(tier, request)
        return min(room, self.specs[tier].longest_reply or room) - request.max_tokens

    def _fitted(self, tier: Tier, request: ModelRequest) -> ModelRequest:
        """Callers ask for about twice the room that a reply takes, so half is worth a try."""
        spec, least = self.specs[tier], request.max_tokens // 2
        if _prompt_bound(request) + least > spec.window:
            raise TooLarge(f"the prompt does not fit the window of the model {spec.name}")
        if (room := self._reply_room(tier, request)) < max(least, 1):
            raise BudgetSpent("the budget did not cover the call")
        return replace(request, max_tokens=min(request.max_tokens, room))

    def _reply_room(self, tier: Tier, request: ModelRequest) -> int:
        spec, left, prompt_tokens = self.specs[tier], self.allowance.left, _prompt_bound(request)
        room = min(spec.window, left.tokens) - prompt_tokens
        if left.usd is not None and spec.price and spec.price.completion:
            dollars = left.usd - spec.price.of(prompt_tokens, 0)
            return min(room, int(dollars / spec.price.of(0, 1)) - 1)
        return room

    async def _complete(self, step: str, tier: Tier, request: ModelRequest) -> Completion:
        # The prompt is part of the key, so a stored reply can only answer what it was asked.
        # What this process has learnt is not, so that every other finds the same reply.
        asked = short_hash(request.instructions, request.material, str(request.cap))
        first = key = f"{re.sub(r'[^A-Za-z0-9]+', '-', step)}_{asked[:10]}"
        began, resizings = time.monotonic(), itertools.count(1)
        try:
            while (stored := await self._pay(self._call(key, tier, request))) == _NOT_SENT:
                key = f"{first}-{next(resizings)}"
        except Transient as failure:
            if provider := self.providers.get(tier):
                provider.health.gave_up(failure, began)
            if is_out_of_tokens(failure):
                # Waiting did not help, so this request may be more than a minute's quota.
                raise TooLarge(str(failure)) from None
            raise
        return Completion.model_validate_json(stored)

    async def _pay(self, call: Call) -> str:
        return await pay(self.log, call)

    def _call(self, key: str, tier: Tier, request: ModelRequest) -> Call:
        spec, prompt_tokens = self.specs[tier], _prompt_bound(request)
        sent = self._with_known_room(tier, request)
        refusal = "the budget did not cover the call"

        def afford() -> None:
            # A replay passes here too, so this must not depend on what was learnt.
            if not self.allowance.left.covers(_cost(_usage(spec, prompt_tokens, request.cap))):
                raise BudgetSpent(refusal)

        def charge(finished: CallFinished) -> None:
            nonlocal refusal
            if finished.reply == _NOT_SENT or finished.failure == Busy.__name__:
                return
            refusal = f"{finished.reason}, and the budget did not cover another try"
            # A provider may count a prompt that it then failed on, and does not say so.
            usage = finished.usage if finished.usage.tokens else _usage(spec, prompt_tokens, 0)
            self.allowance.charge(_cost(usage))

        async def make() -> tuple[str, Usage]:
            if self._with_known_room(tier, request) != sent:
                return _NOT_SENT, Usage()
            completion, usage = await self._provider(tier).complete(spec, sent)
            return completion.model_dump_json(), usage

        return Call(
            round=self.round,
            step=key,
            service=tier,
            model=spec.name,
            request=f"{request.instructions}\n\n{request.material}",
            make=make,
            ceiling=_usage(spec, prompt_tokens, sent.cap),
            gate=lambda: self._provider(tier).turn(),
            before=afford,
            after=charge,
        )

    def _provider(self, tier: Tier) -> Provider:
        name, provider = self.specs[tier].name, self.providers.get(tier)
        # This worker's key must not go to the provider that another worker's settings named.
        if not provider or provider_of(provider.endpoint.model) != provider_of(name):
            raise Failure(f"a worker is not set up for the model {name}; check BRIEFWIRE_MODEL")
        return provider


def _prompt_bound(request: ModelRequest) -> int:
    return most_tokens(request.instructions + request.material) + SCHEMA_TOKENS


def _usage(spec: ModelSpec, prompt_tokens: int, completion_tokens: int) -> Usage:
    return Usage(
        model_calls=1,
        prompt_tokens=prompt_tokens,
        completion_tokens=completion_tokens,
        cost_usd=spec.price.of(prompt_tokens, completion_tokens) if spec.price else None,
    )


def _cost(usage: Usage) -> Budget:
    return Budget(tokens=usage.tokens, usd=usage.cost_usd)


def most_tokens(text: str) -> int:
    return token_bound(text) + FRAMING
