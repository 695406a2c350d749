"""Reads one page: by a model or by ranking, in full or only for what is new on it."""

import asyncio
from dataclasses import dataclass

from briefwire.bus.log import RunLog
from briefwire.memory import recalled
from briefwire.models.asking import Asker
from briefwire.models.fallback import by_model
from briefwire.schemas.events import ContentFetched, FindingsExtracted, ResearchAccepted
from briefwire.schemas.findings import Extraction
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import Plan
from briefwire.services.synthesizer.extraction import ModelReader
from briefwire.services.synthesizer.plain import plain_extraction
from briefwire.services.synthesizer.rechecking import recheck
from briefwire.services.synthesizer.scoping import attributed, narrowed
from briefwire.text.sentences import Span


@dataclass(frozen=True)
class PageReader:
    log: RunLog
    run: ResearchAccepted
    plan: Plan
    fetched: ContentFetched
    page: Page
    asker: Asker

    async def findings(self) -> FindingsExtracted:
        id = self.fetched.page.id
        memory = await recalled(self.log) if self.fetched.page.known else None
        known = (
            next((known for known in memory.pages if known.page.id == id), None) if memory else None
        )
        if not (memory and known):
            extraction, setback = await self._extract()
            return self._event(extraction, setback)
        before = await self.log.load(Page, known.snapshot)
        carried = await asyncio.to_thread(recheck, known, before, self.page, self.plan)
        # Findings that a failed model left to ranking, or made for another plan, are made again.
        if memory.plan != self.plan or (self.run.models and not known.extraction.by_model):
            extraction, setback = await self._extract()
        elif carried.added:
            new, setback = await self._extract(only=carried.added)
            extraction = carried.with_new(new)
        else:
            extraction, setback = (
                known.extraction.model_copy(update={"findings": carried.findings}),
                "",
            )
        return self._event(extraction, setback).model_copy(update={"revisions": carried.revisions})

    async def _extract(self, only: tuple[Span, ...] | None = None) -> tuple[Extraction, str]:
        run, page = self.run, self.page
        plan = narrowed(self.plan, page, self.fetched.page.hit, run.today)
        if not plan.questions or not page.text:
            return Extraction(by_model=bool(run.models)), ""
        extraction, setback = None, ""
        if run.models:
            reading = ModelReader(run, plan, page, self.asker, self.fetched.page.weight).extract(
                f"extract-{self.fetched.page.id}", only
            )
            instead = "Some pages were read without the model"
            extraction, setback = await by_model(self.log, reading, instead)
        if extraction is None:
            own_words = f"{run.request.topic}\n{run.request.focus}"
            ranked = await asyncio.to_thread(plain_extraction, page, plan, own_words)
            extraction = attributed(ranked, plan, page)
        return extraction, setback

    def _event(self, extraction: Extraction, setback: str) -> FindingsExtracted:
        round, id = self.fetched.round, self.fetched.page.id
        return FindingsExtracted(round=round, page=id, extraction=extraction, setback=setback)
