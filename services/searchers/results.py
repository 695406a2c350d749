"""What searching the web and searching documents have in common: the query, and its result."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from briefwire.bus.log import RunLog, fits
from briefwire.errors import Failure, describe
from briefwire.schemas.events import QueriesPlanned, ResearchAccepted, ResultsFound
from briefwire.schemas.internal_events import RoundPlanned
from briefwire.schemas.page import Hit
from briefwire.schemas.work import PlannedQuery, QueryResult
from briefwire.sources import Query

FEWEST_HITS = 8


async def query_maker(
    log: RunLog, event: QueriesPlanned, most_hits: int
) -> Callable[[PlannedQuery], Query]:
    run, planned = await log.require(ResearchAccepted), await log.require(RoundPlanned, event.round)
    request = run.request
    # Enough to fill the round and its spares even when few queries are asked, or hits repeat.
    wanted = 2 * run.limits.pages_per_round * event.round // len(event.queries)

    def shape(query: PlannedQuery) -> Query:
        days = min(filter(None, (request.recency, query.recency)), default=None)
        return Query(
            text=query.text,
            today=run.today,
            limit=min(max(wanted, FEWEST_HITS), most_hits),
            since=run.today - timedelta(days=days) if days else None,
            language=planned.plan.language,
            include_domains=request.include_domains,
            exclude_domains=request.exclude_domains,
        )

    return shape


def answered(query: PlannedQuery, hits: Sequence[Hit]) -> QueryResult:
    return QueryResult(**query.model_dump(), outcome="found" if hits else "nothing", hits=(*hits,))


def failed(query: PlannedQuery, failure: Failure) -> QueryResult:
    return QueryResult(**query.model_dump(), outcome=failure.kind, reason=describe(failure))


def fitted(found: ResultsFound) -> ResultsFound:
    """Without the lowest hits of each query, if that is what it takes to fit in an event."""
    most = max((len(result.hits) for result in found.results), default=0)
    while most > 1 and not fits(found):
        most = most * 3 // 4
        results = (r.model_copy(update={"hits": r.hits[:most]}) for r in found.results)
        found = found.model_copy(update={"results": tuple(results)})
    return found


async def give_up_search(event: QueriesPlanned, log: RunLog, reason: str) -> None:
    results = tuple(failed(query, Failure(reason)) for query in event.queries)
    await log.publish(ResultsFound(round=event.round, source=event.source, results=results))
