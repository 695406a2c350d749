"""Reads one page: by a model or by ranking, in full or only for what is new on it."""

import asyncio
import contextlib
from dataclasses import dataclass

from briefwire.bus.blobs import MissingContent
from briefwire.bus.log import RunLog
from briefwire.models.fallback import by_model
from briefwire.schemas.events import ContentFetched, FindingsExtracted, ResearchAccepted
from briefwire.schemas.findings import Extraction
from briefwire.schemas.memory import KnownPage, Memory
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import Plan
from briefwire.schemas.terms import Budget
from briefwire.services.synthesizer.extraction import ModelReader
from briefwire.services.synthesizer.plain import plain_extraction
from briefwire.services.synthesizer.rechecking import recheck, still_said
from briefwire.services.synthesizer.scoping import attributed, narrowed
from briefwire.services.synthesizer.sharing import take_allowance
from briefwire.steps.memory import recalled
from briefwire.steps.tools import Tools
from briefwire.text.sentences import Span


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
                whole = await RunLog(self.log.link, memory.run, self.log.pool).load(
                    Page, known.whole
                )
                return await asyncio.to_thread(still_said, whole, self.page, known.cited)
        return await self.log.load(Page, known.snapshot)

    async def _extract(self, only: tuple[Span, ...] | None = None) -> FindingsExtracted:
        run, page, fetched = self.run, self.page, self.fetched
        plan = narrowed(self.plan, page, fetched.page.hit, run.today)
        if not plan.questions or not page.text:
            return self._event(extraction=Extraction(by_model=bool(run.models)))
        extraction, setback, spent = None, "", Budget()
        if run.models:
            allowance = await take_allowance(self.log, fetched)
            models = self.tools.models(self.log, run, fetched.round, allowance)
            reader = ModelReader(run, plan, page, models, fetched.page.weight)
            reading = reader.extract(f"extract-{fetched.page.id}", only)
            instead = "Some pages were read without the model"
            extraction, setback = await by_model(self.log, reading, instead)
            spent = models.purse.spent
        if extraction is None:
            own_words = f"{run.request.topic}\n{run.request.focus}"
            ranked = await asyncio.to_thread(plain_extraction, page, plan, own_words)
            extraction = attributed(ranked, plan, page)
        return self._event(extraction=extraction, setback=setback, spent=spent)

    def _event(self, **outcome: object) -> FindingsExtracted:
        blank = FindingsExtracted(round=self.fetched.round, page=self.fetched.page.id)
        return blank.model_copy(update=outcome)
