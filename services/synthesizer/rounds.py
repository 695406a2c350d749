"""Reads the state of a round back from the log."""

import asyncio

from briefwire.bus.log import RunLog
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    ResearchAccepted,
    ResultsFound,
    UrlsSelected,
)
from briefwire.schemas.internal import ReadingClosed, RoundPlanned, SearchClosed
from briefwire.schemas.pages import Page
from briefwire.schemas.terms import Budget
from briefwire.schemas.work import Assignment, Carried
from briefwire.services.synthesizer.decision import Round
from briefwire.steps.memory import recalled


async def last_part(
    log: RunLog, selected: UrlsSelected, page: Assignment
) -> tuple[list[str], Assignment | None]:
    """Follow a page through its spares: the ids that are done, and the one still awaited."""
    done: list[str] = []
    for candidate in (page, *selected.spares.get(page.id, ())):
        extracted = await log.get(FindingsExtracted, selected.round, candidate.id)
        if extracted is None:
            return done, candidate
        done.append(candidate.id)
        if not extracted.replaced_by:
            break
    return done, None


async def owed_by(log: RunLog, round: int, page: Assignment) -> str:
    """The duty that a page is waiting for."""
    return "extract" if await log.has(ContentFetched, round, page.id) else f"read-{page.reader}"


async def load_round(log: RunLog, closed: ReadingClosed) -> Round:
    number, memory = closed.round, await recalled(log)
    plan = (await log.require(RoundPlanned, number)).plan
    memory = memory if memory and memory.stands_for(plan) else None
    # A known page that could not be rechecked keeps the findings that it had.
    earlier = {known.page.id: known.extraction for known in memory.pages} if memory else {}
    for before in range(1, number):
        parts = await _extracted(log, await log.require(ReadingClosed, before))
        earlier |= {part.page: part.extraction for part in parts if not part.problem}
    read = []
    for part in await _extracted(log, closed):
        if part.problem or not (part.extraction.findings or part.page in earlier):
            continue
        fetched = await log.require(ContentFetched, number, part.page)
        if fetched.page.known and memory:
            earlier[part.page] = part.extraction
        else:
            earlier.pop(part.page, None)
            read.append((await log.load(Page, fetched.snapshot), part.extraction))
    first = memory.carried if memory else Carried()
    return Round(
        number=number,
        run=await log.require(ResearchAccepted),
        plan=plan,
        carried=await _carried_into(log, number, first),
        earlier=list(earlier.values()),
        read=read,
        continues=memory is not None and number == 1,
    )


async def left_after_reading(log: RunLog, closed: ReadingClosed) -> Budget:
    """A page that missed the join may yet spend its whole allowance."""
    selected = await log.require(UrlsSelected, closed.round)
    left = selected.left
    for extracted in await _extracted(log, closed):
        left -= extracted.spent
    # Allowances are equal or nothing, and a recheck with nothing may have taken another's.
    share = max(selected.allowances.values(), key=lambda one: one.tokens, default=Budget())
    return left - share * len(closed.missing)


async def _extracted(log: RunLog, closed: ReadingClosed) -> list[FindingsExtracted]:
    gets = (log.require(FindingsExtracted, closed.round, id) for id in closed.arrived)
    return await asyncio.gather(*gets)


async def _carried_into(log: RunLog, round: int, first: Carried) -> Carried:
    before = await log.state.get(f"carried.{round - 1}", Carried) or first
    planned, searched = (
        await log.require(RoundPlanned, round),
        await log.require(SearchClosed, round),
    )
    asked = (query.text for queries in planned.queries.values() for query in queries)
    refused = [s for s in searched.arrived if (await log.require(ResultsFound, round, s)).refused]
    return before.model_copy(
        update={
            "queries_used": tuple(dict.fromkeys([*before.queries_used, *asked])),
            # A source with no worker would hold up every round as it did this one.
            "sources_off": (*before.sources_off, *refused, *searched.missing),
        }
    )
