"""Findings from a model that answers with sentence numbers, and never types a quote."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from briefwire.errors import BudgetSpent, Failure, TooLarge
from briefwire.models.asking import Asker, Prompt
from briefwire.models.material import clip
from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.findings import Certainty, Extraction, Finding
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import Plan
from briefwire.services.synthesizer.passages import choose_passages
from briefwire.services.synthesizer.prompts import PageFinding, PageFindings, extract_prompt
from briefwire.text.sentences import Span, adjoined
from briefwire.text.tokens import count_tokens

TOKENS_PER_FINDING = 70
FEWEST_TOKENS = 150
LONGEST_QUOTE = 900
MOST_HALVINGS = 2
WHOLE = 1.3
"""A page that fits goes whole, and its sentences' numbers take some room too."""

_CERTAINTIES: dict[str, Certainty] = {name: name for name in get_args(Certainty)}


@dataclass(frozen=True)
class ModelReader:
    run: ResearchAccepted
    plan: Plan
    page: Page
    asker: Asker
    weight: float = 1.0

    async def extract(self, step: str, only: Sequence[Span] | None = None) -> Extraction:
        """Reads the best of the page, or of `only` these sentences."""
        room = min(self.asker.window("large"), self.asker.affordable("large"))
        frame = self._prompt(())
        room -= count_tokens(frame.instructions + frame.material) + self._reply_tokens
        if room < FEWEST_TOKENS:
            raise BudgetSpent("the budget or the model's window left no room for them")
        usual = self.run.limits.tokens_per_page
        fits = count_tokens(self.page.text) <= usual
        tokens = min(round(usual * (max(self.weight, WHOLE) if fits else self.weight)), room)
        request = self.run.request
        passages = await asyncio.to_thread(
            choose_passages, self.page, self.plan, f"{request.topic}\n{request.focus}", tokens, only
        )
        findings = await self._read(step, passages, MOST_HALVINGS) if passages else []
        return Extraction(findings=tuple(dict.fromkeys(findings)), by_model=True)

    async def _read(self, step: str, passages: Sequence[Span], halvings: int) -> list[Finding]:
        try:
            reply = await self.asker.ask(
                step, "large", self._prompt(passages), PageFindings, max_tokens=self._reply_tokens
            )
        except TooLarge:
            if not halvings or len(passages) < 2:
                raise
            middle = len(passages) // 2
            first = await self._read(f"{step}-a", passages[:middle], halvings - 1)
            return first + await self._read(f"{step}-b", passages[middle:], halvings - 1)
        chosen = reply.findings[: self._most_findings]
        findings = [found for one in chosen for found in self._findings(one, passages)]
        if not findings and any(one.sentences for one in chosen):
            raise Failure("the model named sentences that are not on the page")
        return findings

    def _findings(self, chosen: PageFinding, passages: Sequence[Span]) -> Iterator[Finding]:
        questions = dict(enumerate(self.plan.questions, 1))
        spans = [passages[n - 1] for n in sorted(set(chosen.sentences)) if 0 < n <= len(passages)]
        for start, end in adjoined(self.page.text, spans, LONGEST_QUOTE)[:3]:
            yield Finding(
                question=questions[chosen.question].id if chosen.question in questions else "",
                start=start,
                end=end,
                claim=clip(chosen.claim, 50),
                certainty=_CERTAINTIES.get(chosen.certainty.lower(), "medium"),
            )

    def _prompt(self, passages: Sequence[Span]) -> Prompt:
        return extract_prompt(self.run, self.plan, self.page, passages, self._most_findings)

    @property
    def _most_findings(self) -> int:
        return min(4 + self.run.limits.tokens_per_page // 600, 14)

    @property
    def _reply_tokens(self) -> int:
        return TOKENS_PER_FINDING * self._most_findings + 100
