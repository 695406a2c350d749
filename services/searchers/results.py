"""What searching the web and searching documents have in common: the query, and its result."""

from collections.abc import Callable, Sequence
from datetime import timedelta

from briefwire.bus.log import RunLog
from briefwire.errors import Failure, describe
from briefwire.schemas.events import PlanApproved, QueriesPlanned, ResearchAccepted, ResultsFound
from briefwire.schemas.pages import Hit
from briefwire.schemas.work import PlannedQuery, QueryResult
from briefwire.sources import Query

FEWEST_HITS = 8


async def query_maker(log: RunLog, event: QueriesPlanned, most_hits: int) -> Callable[[str], Query]:
    run, plan = await log.require(ResearchAccepted), (await log.require(PlanApproved)).plan
    request = run.request
    # Enough to fill the round and its spares even when few queries are asked, or hits repeat.
    wanted = 2 * run.limits.pages_per_round * event.round // len(event.queries)
    return lambda text: Query(
        text=text,
        today=run.today,
        limit=min(max(wanted, FEWEST_HITS), most_hits),
        since=run.today - timedelta(days=request.recency) if request.recency else None,
        language=plan.language,
        include_domains=request.include_domains,
        exclude_domains=request.exclude_domains,
    )


def answered(query: PlannedQuery, hits: Sequence[Hit]) -> QueryResult:
    return QueryResult(**query.model_dump(), outcome="found" if hits else "nothing", hits=(*hits,))


def failed(query: PlannedQuery, failure: Failure) -> QueryResult:
    return QueryResult(**query.model_dump(), outcome=failure.kind, reason=describe(failure))


async def give_up_search(event: QueriesPlanned, log: RunLog, reason: str) -> None:
    results = tuple(failed(query, Failure(reason)) for query in event.queries)
    await log.publish(ResultsFound(round=event.round, source=event.source, results=results))
