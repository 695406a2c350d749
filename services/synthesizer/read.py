"""Reads one page: by a model or by ranking, in full or only for what is new on it."""

import asyncio
import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import get_args

from briefwire.bus.blobs import MissingContent
from briefwire.bus.log import RunLog
from briefwire.errors import BudgetSpent, Failure
from briefwire.llm.client import ModelClient, Prompt, by_model, in_halves
from briefwire.pipeline.memory import recalled
from briefwire.pipeline.startup import Tools
from briefwire.ranking.passages import choose_passages
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    ResearchAccepted,
    UrlsSelected,
)
from briefwire.schemas.findings import Certainty, Extraction, Finding
from briefwire.schemas.limits import Budget
from briefwire.schemas.memory import KnownPage, Memory
from briefwire.schemas.page import Hit, Page, known_as
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.work import Taker
from briefwire.services.synthesizer.extractive import ranked_extraction
from briefwire.services.synthesizer.prompts import PageFinding, PageFindings, extract_prompt
from briefwire.services.synthesizer.recheck import recheck, still_said
from briefwire.text.names import mentions
from briefwire.text.sentences import Span, adjoined
from briefwire.text.shorten import clip
from briefwire.text.terms import terms
from briefwire.text.tokens import count_tokens

TOKENS_PER_FINDING = 70
FEWEST_TOKENS = 150
LONGEST_QUOTE = 900
MOST_HALVINGS = 2
WHOLE = 1.3
"""A page that fits goes whole, and its sentences' numbers take some room too."""

_CERTAINTIES: dict[str, Certainty] = {name: name for name in get_args(Certainty)}

_LONGEST_HEADING = 60


@dataclass(frozen=True)
class PageReader:
    log: RunLog
    run: ResearchAccepted
    plan: Plan
    fetched: ContentFetched
    page: Page
    tools: Tools

    async def findings(self) -> FindingsExtracted:
        memory = await recalled(self.log) if self.fetched.page.known else None
        if not memory:
            return await self._extract()
        known = next(known for known in memory.pages if known.page.id == self.fetched.page.id)
        before = await self._last_version(memory, known)
        carried = await asyncio.to_thread(recheck, known, before, self.page, self.plan)
        if not memory.stands_for(self.plan):
            event = await self._extract()
            extraction = event.extraction
        elif self.run.models and not known.extraction.by_model:
            # A model failed to read it last time. If it fails again, the old findings stand.
            event = await self._extract()
            anew = event.extraction
            extraction = anew if anew.by_model else carried.with_new(anew)
        elif carried.added:
            event = await self._extract(only=carried.added)
            extraction = carried.with_new(event.extraction)
        else:
            event = self._event()
            extraction = known.extraction.model_copy(update={"findings": carried.findings})
        kept = await self.log.store(before) if known.whole else ""
        outcome = {"extraction": extraction, "revisions": carried.revisions, "before": kept}
        return event.model_copy(update=outcome)

    async def _last_version(self, memory: Memory, known: KnownPage) -> Page:
        """Of an edited document, only what was cited and what the new version still says."""
        if known.whole and self.page.text:
            with contextlib.suppress(MissingContent):  # The last run has just been deleted.
                whole = await RunLog(self.log.bus, memory.run, self.log.pool).load(
                    Page, known.whole
                )
                return await asyncio.to_thread(still_said, whole, self.page, known.cited)
        return await self.log.load(Page, known.snapshot)

    async def _extract(self, only: tuple[Span, ...] | None = None) -> FindingsExtracted:
        run, page, fetched = self.run, self.page, self.fetched
        plan = narrowed(self.plan, page, fetched.page.hit, run.today)
        if not plan.questions or not page.text:
            return self._event(extraction=Extraction(by_model=bool(run.models)))
        extraction, setback, spent = None, None, Budget()
        if run.models:
            allowance = await take_allowance(self.log, fetched)
            models = self.tools.models(self.log, run, fetched.round, allowance)
            named = page.model_copy(update={"title": known_as(page, fetched.page.hit)})
            reader = ModelReader(run, plan, named, models, fetched.page.weight)
            reading = reader.extract(f"extract-{fetched.page.id}", only)
            instead = "Some pages were read without the model"
            extraction, setback = await by_model(self.log, reading, instead)
            spent = models.allowance.spent
        if extraction is None:
            own_words = f"{run.request.topic}\n{run.request.focus}"
            ranked = await asyncio.to_thread(ranked_extraction, page, plan, own_words)
            extraction = attributed(ranked, plan, page)
        return self._event(extraction=extraction, spent=spent).with_setback(setback)

    def _event(self, **outcome: object) -> FindingsExtracted:
        blank = FindingsExtracted(round=self.fetched.round, page=self.fetched.page.id)
        return blank.model_copy(update=outcome)


@dataclass(frozen=True)
class ModelReader:
    run: ResearchAccepted
    plan: Plan
    page: Page
    client: ModelClient
    weight: float = 1.0

    async def extract(self, step: str, only: Sequence[Span] | None = None) -> Extraction:
        """Reads the best of the page, or of `only` these sentences."""
        room = min(self.client.window("large"), self.client.affordable("large"))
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
        halves = await in_halves(
            step, passages, self._read, halvings=MOST_HALVINGS, suffixes=("-a", "-b")
        )
        findings = [finding for half in halves for finding in half]
        return Extraction(findings=tuple(dict.fromkeys(findings)), by_model=True)

    async def _read(self, step: str, passages: Sequence[Span]) -> list[Finding]:
        if not passages:
            return []
        reply = await self.client.ask(
            step, "large", self._prompt(passages), PageFindings, max_tokens=self._reply_tokens
        )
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


def narrowed(plan: Plan, page: Page, hit: Hit, today: date) -> Plan:
    """The sub-questions that this page can bear on at all."""
    named = set(mentions(f"{hit.url} {hit.title} {page.title} {page.text}", plan.subjects))
    published = page.published or hit.published

    def can_bear(question: SubQuestion) -> bool:
        too_old = question.recency and published and (today - published).days > question.recency
        return not too_old and (not question.subject or question.subject in named)

    return plan.model_copy(update={"questions": tuple(filter(can_bear, plan.questions))})


def attributed(extraction: Extraction, plan: Plan, page: Page) -> Extraction:
    """Ranking cannot tell "Acme pricing" from "Acme features" or from "Dunlin pricing".

    A quote is about the subject that was last named, and the angle whose words it has most of.
    """
    if not plan.subjects:
        return extraction
    by_id = {question.id: question for question in plan.questions}

    def moved(finding: Finding) -> Finding | None:
        question = by_id.get(finding.question)
        if question is None or not question.subject:
            return finding
        inside = mentions(page.text[finding.start : finding.end], plan.subjects)
        before = mentions(f"{page.title} {page.text[: finding.start]}", plan.subjects)
        subject = next(iter(inside or before[-1:]), "")
        angles = [q for q in plan.questions if subject and q.subject == subject]
        for text in (page.text[finding.start : finding.end], _heading_above(page, finding.start)):
            shares = {q.id: _angle_words(q, text, plan.language) for q in angles}
            if any(shares.values()):
                return finding.model_copy(update={"question": max(shares, key=shares.__getitem__)})
        return None

    return extraction.model_copy(
        update={"findings": tuple(filter(None, map(moved, extraction.findings)))}
    )


def _angle_words(question: SubQuestion, text: str, language: str) -> int:
    own = set(terms(" ".join([question.text, *question.terms]), language))
    return len((own - set(terms(question.subject, language))) & set(terms(text, language)))


def _heading_above(page: Page, position: int) -> str:
    lines = reversed(page.text[:position].splitlines())
    short = (
        line for line in lines if len(line) < _LONGEST_HEADING and not line.endswith((".", " "))
    )
    return next(short, page.title)


async def take_allowance(log: RunLog, fetched: ContentFetched) -> Budget:
    """Each allowance is taken once, and a page that asks again gets the one that it had."""
    if not fetched.page.known:
        return fetched.allowance
    selected = await log.require(UrlsSelected, fetched.round)
    shares = [selected.allowances[page.id] for page in selected.pages if page.known]
    paid = [share for share in shares if share.tokens]
    if len(paid) == len(shares):
        return fetched.allowance
    taker = Taker(page=fetched.page.id)
    for number, share in enumerate(paid):
        if await log.kv.once(f"allowance.{fetched.round}.{number}", taker) == taker:
            return share
    return fetched.allowance * 0
