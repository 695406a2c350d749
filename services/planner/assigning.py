"""Which pages are still free to read, and the event that hands a round's pages out."""

import asyncio
from collections.abc import Sequence

from briefwire.bus.log import RunLog, fits
from briefwire.schemas.events import ResearchAccepted, ResultsFound, UrlsSelected
from briefwire.schemas.internal import RoundPlanned, SearchClosed
from briefwire.schemas.terms import Budget
from briefwire.schemas.work import Assignment, Claim
from briefwire.steps import allowances


async def taken_before(log: RunLog, round: int) -> set[str]:
    """Looked up by id, since a scan of the bucket would go through every other run's keys."""
    earlier = [await log.require(UrlsSelected, before) for before in range(1, round)]
    ids = list({page.id: None for selected in earlier for page in selected.candidates})
    claims = await asyncio.gather(*(log.state.get(f"url.{id}", Claim) for id in ids))
    return {id for id, claim in zip(ids, claims, strict=True) if claim and claim.round < round}


async def found_before(log: RunLog, planned: RoundPlanned) -> list[ResultsFound]:
    """What earlier rounds found for the sub-questions that this one asks again."""
    found = []
    for round in range(1, planned.round):
        if (await log.require(RoundPlanned, round)).plan == planned.plan:
            for source in (await log.require(SearchClosed, round)).arrived:
                event = await log.require(ResultsFound, round, source)
                results = tuple(
                    result for result in event.results if result.question in planned.asked
                )
                found.append(event.model_copy(update={"results": results}))
    return found


def allowances_of(
    run: ResearchAccepted, left: Budget, pages: Sequence[Assignment]
) -> dict[str, Budget]:
    shares = allowances.for_pages(run, left, len(pages))
    return {page.id: share for page, share in zip(pages, shares, strict=True)}


def fitted(selected: UrlsSelected) -> UrlsSelected:
    """With fewer spares, the last pages' first, if that is what it takes to fit in an event."""
    while selected.spares and not fits(selected):
        kept = list(selected.spares.items())[: len(selected.spares) * 3 // 4]
        selected = selected.model_copy(update={"spares": dict(kept)})
    return selected
