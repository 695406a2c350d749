"""Finds one page's passages and its best quotes. It takes no model, so a poor page is free."""

import asyncio
import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from briefwire.bus import streams
from briefwire.bus.blobs import Blobs, MissingContent
from briefwire.bus.log import RunLog
from briefwire.pipeline import budget
from briefwire.pipeline.facts import blanked
from briefwire.pipeline.memory import recalled
from briefwire.ranking.glance import Glance
from briefwire.ranking.page import RankedPage
from briefwire.ranking.pool import asked_by, dwelling, find_passages
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    ResearchAccepted,
    RoundDecided,
)
from briefwire.schemas.findings import Extraction
from briefwire.schemas.internal_events import RoundPlanned
from briefwire.schemas.memory import KnownPage, Memory
from briefwire.schemas.page import Hit, Page, known_as
from briefwire.schemas.plan import Plan
from briefwire.schemas.work import Assignment, OpenQuestion
from briefwire.services.synthesizer.extractive import has_no_quotes, ranked_findings
from briefwire.services.synthesizer.recheck import recheck
from briefwire.services.synthesizer.subjects import attributed, narrowed


@dataclass(frozen=True)
class Extractor:
    run: ResearchAccepted
    plan: Plan
    gaps: Sequence[OpenQuestion] = ()
    """What the round before left open."""

    def of(self, assigned: Assignment, page: Page) -> Extraction:
        run, plan = self.run, narrowed(self.plan, page, assigned.hit, self.run.today)
        if not plan.questions or not page.text:
            return Extraction()
        extract = self._with_passages if run.models else self._quotes_alone
        return extract(assigned, page, plan, f"{run.request.words} {plan.words}")

    def _quotes_alone(self, assigned: Assignment, page: Page, plan: Plan, words: str) -> Extraction:
        glance = glance_at(page, assigned.hit, plan.language, words)
        if has_no_quotes(glance, plan, self.run.request.words):
            return Extraction()
        return self._quotes(ranked_page(self.run, page, assigned.hit, plan.language, words), plan)

    def _with_passages(
        self, assigned: Assignment, page: Page, plan: Plan, words: str
    ) -> Extraction:
        run = self.run
        ranked = ranked_page(run, page, assigned.hit, plan.language, words)
        asked = asked_by(plan, run.request.words, self.gaps)
        tokens = min(run.limits.tokens_per_page, 2 * budget.round_tokens(run, plan))
        return Extraction(
            findings=self._quotes(ranked, plan).findings,
            passages=tuple(find_passages(ranked, assigned.id, asked, tokens)),
            dwells_on=dwelling(ranked, asked),
        )

    def _quotes(self, ranked: RankedPage, plan: Plan) -> Extraction:
        findings = ranked_findings(ranked, plan, self.run.request.words)
        return attributed(Extraction(findings=findings), plan, ranked.outline.page)


def ranked_page(
    run: ResearchAccepted, page: Page, hit: Hit, language: str, asked: str
) -> RankedPage:
    return RankedPage(page, language, asked, budget.longest_passage(run), _name(page, hit))


def glance_at(page: Page, hit: Hit, language: str, asked: str) -> Glance:
    return Glance(page, language, asked, _name(page, hit))


def _name(page: Page, hit: Hit) -> str:
    return name if (name := known_as(page, hit)) != hit.url else ""


async def extracted_from(fetched: ContentFetched, log: RunLog) -> FindingsExtracted:
    run, planned = (
        await log.require(ResearchAccepted),
        await log.require(RoundPlanned, fetched.round),
    )
    before = await log.get(RoundDecided, fetched.round - 1)
    page, plan = await log.load(Page, fetched.snapshot), planned.plan
    extractor = Extractor(run, plan, before.open if before else ())
    extraction = await asyncio.to_thread(extractor.of, fetched.page, page)
    event = FindingsExtracted(round=fetched.round, page=fetched.page.id, extraction=extraction)
    if not (fetched.page.known and (memory := await recalled(log))):
        return event
    known = next(known for known in memory.pages if known.page.id == fetched.page.id)
    last = await _last_version(log, memory, known, page)
    carried = await asyncio.to_thread(recheck, known, last, page, plan)
    is_edited, doubt = last.text != page.text, carried.doubt(known, page, extraction)
    if doubt and not (known.vanished or fetched.page.hit.is_retracted):
        return FindingsExtracted(round=event.round, page=event.page, problem=doubt, vanished=True)
    # Once a notice is the snapshot, what comes after it is believed at once.
    is_notice = bool(doubt) if known.missed else not is_edited
    if memory.stands_for(plan):
        findings = carried.with_new(extraction.findings)
        extraction = extraction.model_copy(update={"findings": findings})
    kept = blanked(last, [*known.cited, *carried.still_needed]) if is_edited else page
    passages = Extraction(passages=extraction.passages)
    return event.model_copy(
        update={
            "extraction": extraction.model_copy(update={"passages": ()}),
            "passages": await log.store(passages, shared=True) if passages.passages else "",
            "revisions": carried.revisions,
            "added": tuple(map(tuple, carried.unweighed)),
            "entries": tuple(map(tuple, carried.entries)),
            "vanished": known.vanished and is_notice,
            "untold": carried.untold,
            "before": await log.store(kept) if known.whole else "",
        }
    )


async def _last_version(log: RunLog, memory: Memory, known: KnownPage, now: Page) -> Page:
    """An edited document is compared whole, though this run holds only its cited quotes."""
    if known.whole and now.text:
        with contextlib.suppress(MissingContent):  # The last run has just been deleted.
            return await Blobs(log.bus, streams.CONTENT, memory.run).load(Page, known.whole)
    return await log.load(Page, known.snapshot)
