"""The `Asker` that handlers use: every call is bounded, stored and charged to an allowance."""

import dataclasses
import re
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Self

from briefwire.bus.calls import Call, pay
from briefwire.bus.log import RunLog
from briefwire.bus.pacing import Pacer
from briefwire.digests import short_hash
from briefwire.errors import BudgetSpent, Failure, TooLarge
from briefwire.models.asking import Prompt, Reply
from briefwire.models.bounds import MARGIN, most_tokens
from briefwire.models.completion import Completion, Provider, Question, schema_note
from briefwire.models.endpoints import endpoints
from briefwire.models.purse import Purse
from briefwire.models.replies import Malformed, parse_reply, strict_schema, without_thinking
from briefwire.schemas.briefing import Usage
from briefwire.schemas.internal import CallFinished
from briefwire.schemas.terms import Budget, ModelSpec, Tier
from briefwire.settings import Settings

Providers = dict[Tier, Provider]

SCHEMA_TOKENS = 350
"""Room kept for the reply's schema, which some providers put into the prompt."""
THINKING_TOKENS = 6000


def open_providers(settings: Settings, pacer: Pacer) -> Providers:
    by_tier = endpoints(settings.lookup)
    shared = {e: Provider(e, pacer, settings.model_timeout) for e in by_tier.values()}
    return {tier: shared[endpoint] for tier, endpoint in by_tier.items()}


@dataclass(frozen=True)
class Models:
    log: RunLog
    round: int
    specs: dict[Tier, ModelSpec]
    providers: Providers
    purse: Purse

    def window(self, tier: Tier) -> int:
        return int((self.specs[tier].window - SCHEMA_TOKENS) / MARGIN)

    def affordable(self, tier: Tier) -> int:
        tokens = self.purse.left.tokens_at(self.specs[tier].price)
        return max(0, int((tokens - SCHEMA_TOKENS) / MARGIN))

    def split(self, weights: Sequence[float]) -> list[Self]:
        return [dataclasses.replace(self, purse=purse) for purse in self.purse.split(weights)]

    async def ask(
        self, step: str, tier: Tier, prompt: Prompt, reply: type[Reply], *, max_tokens: int
    ) -> Reply:
        question = Question(
            instructions=prompt.instructions,
            material=prompt.material,
            schema=strict_schema(reply),
            max_tokens=max_tokens,
        )
        try:
            return parse_reply(await self._whole_reply(step, tier, question), reply)
        except Malformed as fault:
            note = f"\n\nYour last reply could not be used: {fault}." + schema_note(question.schema)
            again = dataclasses.replace(question, instructions=question.instructions + note)
        try:
            return parse_reply(await self._whole_reply(step, tier, again), reply)
        except Malformed as fault:
            name = self.specs[tier].name
            raise Malformed(f"the model {name} twice gave an unusable reply: {fault}") from None

    async def _whole_reply(self, step: str, tier: Tier, question: Question) -> str:
        completion = await self._complete(step, tier, question)
        if completion.cut_off and not without_thinking(completion.text):
            # It spent the whole reply on thinking, which a smaller prompt would not cure.
            room = min(self.window(tier), self.affordable(tier)) - _prompt_bound(question)
            roomier = min(question.max_tokens + THINKING_TOKENS, room)
            if roomier > question.max_tokens:
                question = dataclasses.replace(question, max_tokens=roomier)
                completion = await self._complete(step, tier, question)
        if completion.cut_off:
            raise TooLarge(f"the model {self.specs[tier].name} was cut off before it had finished")
        return completion.text

    async def _complete(self, step: str, tier: Tier, question: Question) -> Completion:
        spec, prompt_tokens = self.specs[tier], _prompt_bound(question)
        if prompt_tokens + question.max_tokens > spec.window:
            raise TooLarge(f"the prompt does not fit the window of the model {spec.name}")
        ceiling = _usage(spec, prompt_tokens, question.max_tokens)

        def afford() -> None:
            if not self.purse.left.covers(_cost(ceiling)):
                raise BudgetSpent("the budget did not cover the call")

        def charge(finished: CallFinished) -> None:
            # A provider may count a prompt that it then failed on, and does not say so.
            usage = finished.usage if finished.usage.tokens else _usage(spec, prompt_tokens, 0)
            self.purse.charge(_cost(usage))

        def turn() -> AbstractAsyncContextManager[None]:
            if tier not in self.providers:
                raise Failure("this worker has no model; set BRIEFWIRE_MODEL for it")
            return self.providers[tier].turn()

        async def make() -> tuple[str, Usage]:
            completion, usage = await self.providers[tier].complete(spec, question)
            return completion.model_dump_json(), usage

        # The prompt is part of the key, so a stored reply can only answer what it was asked.
        asked = short_hash(question.instructions, question.material, str(question.max_tokens))
        call = Call(
            round=self.round,
            step=f"{re.sub(r'[^A-Za-z0-9]+', '-', step)}_{asked[:10]}",
            service=tier,
            model=spec.name,
            request=f"{question.instructions}\n\n{question.material}",
            make=make,
            ceiling=ceiling,
            gate=turn,
            before=afford,
            after=charge,
        )
        return Completion.model_validate_json(await pay(self.log, call))


def _prompt_bound(question: Question) -> int:
    return most_tokens(question.instructions + question.material) + SCHEMA_TOKENS


def _usage(spec: ModelSpec, prompt_tokens: int, completion_tokens: int) -> Usage:
    return Usage(
        model_calls=1,
        prompt_tokens=prompt_tokens,
        completion_tokens=completion_tokens,
        cost_usd=spec.price.of(prompt_tokens, completion_tokens) if spec.price else None,
    )


def _cost(usage: Usage) -> Budget:
    return Budget(tokens=usage.tokens, usd=usage.cost_usd)
