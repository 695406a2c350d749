"""Builds the dossier from a run's history."""

from collections import Counter
from collections.abc import Iterator, Sequence

from briefwire.bus.log import RunLog
from briefwire.schemas.briefing import Gap
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    PlanApproved,
    ResearchAccepted,
    ResultsFound,
    RoundDecided,
    TopicDecomposed,
    UrlsSelected,
)
from briefwire.schemas.internal import (
    ResearchRequested,
    RoundPlanned,
    SearchClosed,
    StopRequested,
)
from briefwire.schemas.pages import Search
from briefwire.schemas.plan import Plan
from briefwire.schemas.work import QueryResult
from briefwire.services.reporter.collecting import (
    STOPPED,
    Part,
    collect_pages,
    parts_of,
    previous_of,
)
from briefwire.services.reporter.dossier import Dossier, ReadPage
from briefwire.source_names import DOCUMENTS
from briefwire.steps.history import History

_KEPT_DOCUMENTS = Gap(
    subject=DOCUMENTS,
    reason="They are as last uploaded; `briefwire refresh` uploads them again.",
    kind="not_rechecked",
)


async def compile_dossier(history: History, log: RunLog, stop: StopRequested | None) -> Dossier:
    """A closed round gives the parts that its joins list; a round cut short, all that came."""
    (requested,) = history.all(ResearchRequested)
    accepted = history.get(ResearchAccepted)
    plan = _last_plan(history)
    results = list(_results(history))
    parts, previous = list(parts_of(history)), await previous_of(history, log)
    collected = await collect_pages(history, parts, log, previous, plan)
    pages, request = tuple(collected.read.values()), requested.request
    decided = history.all(RoundDecided)
    last = decided[-1] if decided else RoundDecided(go_on=False, reason="")
    steps: list[TopicDecomposed | UrlsSelected | FindingsExtracted | RoundDecided] = [
        *history.all(TopicDecomposed),
        *history.all(UrlsSelected),
        *(extracted for _, _, extracted in parts if extracted),
        *decided,
    ]
    stopped = [f"The run was stopped: {stop.reason}."] if stop else []
    setbacks = [*stopped, *(step.setback for step in steps if step.setback)]
    return Dossier(
        run=requested.run,
        request=request,
        today=accepted.today if accepted else requested.at.date(),
        plan=plan,
        pages=pages,
        unread=tuple(collected.unread.values()),
        searches=tuple(search for _, search in results),
        summary=last.summary,
        themes=last.themes,
        open_questions={gap.question: gap.missing for gap in last.open},
        failures=(
            *_failed_questions(plan, results, parts, pages),
            *(accepted.unavailable if accepted else ()),
            *_skipped_documents(history),
            *_withheld(history),
            *collected.not_rechecked,
            *([_KEPT_DOCUMENTS] if request.documents and not request.documents_rechecked else []),
        ),
        rounds=len(history.all(RoundPlanned)),
        stopped_because=stopped[0] if stop else last.reason,
        setbacks=tuple(dict.fromkeys(setbacks)),
        ending=stop.ending if stop else "finished",
        models={tier: spec.name for tier, spec in accepted.models.items()} if accepted else {},
        previous=previous,
        private=any(fetched.private for fetched in history.all(ContentFetched))
        or bool(previous and previous.memory.private),
    )


def _last_plan(history: History) -> Plan:
    if rounds := history.all(RoundPlanned):
        return rounds[-1].plan
    planned = history.get(PlanApproved) or history.get(TopicDecomposed)
    return planned.plan if planned else Plan(questions=())


def _results(history: History) -> Iterator[tuple[str, Search]]:
    """Every search, with the id of the sub-question that it was for."""
    for planned in history.all(RoundPlanned):
        round, closed = planned.round, history.get(SearchClosed, planned.round)
        for source, queries in sorted(planned.queries.items()):
            found = history.get(ResultsFound, round, source)
            if found and not (closed and source in closed.missing):
                results: Sequence[QueryResult] = found.results
            else:
                reason = "no searcher for it was running" if closed else STOPPED
                results = [QueryResult(**dict(q), outcome="failed", reason=reason) for q in queries]
            for result in results:
                yield (
                    result.question,
                    Search(
                        round=round,
                        source=source,
                        query=result.text,
                        outcome=result.outcome,
                        hits=len(result.hits),
                        reason=result.reason,
                    ),
                )


def _failed_questions(
    plan: Plan,
    results: Sequence[tuple[str, Search]],
    parts: Sequence[Part],
    pages: Sequence[ReadPage],
) -> Iterator[Gap]:
    """Sub-questions with no evidence for want of a search, or as all searches or pages failed."""
    answered = {finding.question for page in pages for finding in page.extraction.findings}
    read = {page.id for page in pages}
    for question in (question for question in plan.questions if question.id not in answered):
        searches = [search for asked, search in results if asked == question.id]
        tried = [part for part in parts if question.id in part[1].questions]
        if results and not searches:
            reason = "It was not searched: each source takes only so many queries in a round."
            yield Gap(subject=question.heading, reason=reason, kind="rate_limited")
        elif searches and all(search.reason for search in searches):
            reason = f"Every search for it failed: {searches[0].reason}."
            yield Gap(subject=question.heading, reason=reason, kind="failed")
        elif tried and read.isdisjoint(page.id for _, page, _ in tried):
            problem = next((e.problem for _, _, e in tried if e), "none was read in time")
            reason = f"No page found for it could be read: {problem}."
            yield Gap(subject=question.heading, reason=reason, kind="failed")


def _skipped_documents(history: History) -> Iterator[Gap]:
    for found in history.all(ResultsFound, round=1):
        for skipped in found.skipped:
            yield Gap(subject=skipped.name, reason=skipped.reason, kind="unreadable")


def _withheld(history: History) -> Iterator[Gap]:
    counts: Counter[str] = Counter()
    for found in history.all(ResultsFound):
        counts[found.source] += found.withheld
    for source, count in (+counts).items():
        some = "One search was" if count == 1 else f"{count} searches were"
        reason = f"{some} not made, to keep words from private text out of web searches."
        yield Gap(subject=source, reason=reason)
