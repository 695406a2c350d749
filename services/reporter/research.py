"""What a briefing is made from, read from the run's state. All that follows is a function of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

from briefwire.bus.clock import HELD_UP
from briefwire.bus.dispatch import was_last
from briefwire.bus.log import RunLog
from briefwire.documents.parser import CRASHED, TOO_SLOW
from briefwire.errors import Lost, Unavailable
from briefwire.export.labels import Labels
from briefwire.pipeline.pages import (
    STOPPED,
    Held,
    PageAttempt,
    Previous,
    ReadPage,
    UnreadPage,
    held_pages,
    page_attempts,
)
from briefwire.pipeline.state import RunState
from briefwire.schemas.briefing import Gap
from briefwire.schemas.events import (
    ContentFetched,
    ResearchAccepted,
    ResultsFound,
    RoundDecided,
    TopicDecomposed,
    UrlsSelected,
)
from briefwire.schemas.findings import Passage
from briefwire.schemas.internal_events import (
    AttemptFailed,
    CallFinished,
    ReadingClosed,
    ResearchRequested,
    RoundPlanned,
    SearchClosed,
    StopRequested,
)
from briefwire.schemas.page import SUCCEEDED, Search, is_document
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest
from briefwire.schemas.seed import Parent
from briefwire.schemas.setback import MayFallShort, Setback
from briefwire.schemas.work import QueryResult
from briefwire.services.reporter.duplicate_pages import find_copies
from briefwire.source_names import DOCUMENTS
from briefwire.text.shorten import shorten

_KEPT_DOCUMENTS = Gap(
    subject=DOCUMENTS,
    reason="They are as last uploaded; `briefwire refresh` uploads them again.",
    kind="not_rechecked",
)

_WITHHELD = (
    "One search was not made, to keep words from private text out of web searches.|"
    "{n} searches were not made, to keep words from private text out of web searches."
)
_LONGEST_REASON = 1000


@dataclass(frozen=True, kw_only=True)
class Research:
    run: str
    request: ResearchRequest
    today: date
    plan: Plan
    pages: tuple[ReadPage, ...] = ()
    """In the order of selection, round by round."""
    unread: tuple[UnreadPage, ...] = ()
    searches: tuple[Search, ...] = ()
    kept: tuple[Passage, ...] = ()
    """What a model has read, and found to matter."""
    unseen: tuple[Passage, ...] = ()
    """The best of what none has read."""
    open_questions: dict[str, str] = field(default_factory=dict)
    """By sub-question id, what the last round left open. Possibly a model's unchecked words."""
    failures: tuple[Gap, ...] = ()
    """Sources, documents and sub-questions that failed, by name."""
    rounds: int = 0
    stopped_because: str = ""
    setbacks: tuple[Setback, ...] = ()
    """Time or budget ran out, or a model step fell back."""
    lost: tuple[str, ...] = ()
    """Why searches or pages were lost on our own side, through no fault of a source or site."""
    ending: Literal["finished", "timed_out", "cancelled", "failed"] = "finished"
    accepted: ResearchAccepted | None = None
    """None for a run that was stopped in the queue."""
    seconds: float = 0.0
    previous: Previous | None = None
    private: bool = False
    parent: Parent | None = None

    @property
    def earlier(self) -> tuple[str, ...]:
        return self.parent.earlier if self.parent else ()

    @property
    def asked(self) -> str:
        return "\n".join((*self.earlier, self.request.topic))

    @property
    def language(self) -> str:
        """The language to write in."""
        return self.request.language or self.plan.language

    @property
    def label(self) -> Labels:
        return Labels.nearest(self.language)

    @property
    def as_accepted(self) -> ResearchAccepted:
        """For the steps that only an accepted run takes."""
        if self.accepted is None:
            raise ValueError(f"run {self.run} was never accepted")
        return self.accepted

    @property
    def models(self) -> dict[str, str]:
        specs = self.accepted.models if self.accepted else {}
        return {tier: spec.name for tier, spec in specs.items()}

    @property
    def unanswered_searches(self) -> list[Search]:
        """Those of the sources that answered none at all."""
        answered = {search.source for search in self.searches if search.outcome in SUCCEEDED}
        return [search for search in self.searches if search.source not in answered]

    @cached_property
    def copies(self) -> dict[str, str]:
        """By the id of a page that is a copy, the id of its original."""
        return find_copies(self.pages)


async def load_research(state: RunState, log: RunLog, stop: StopRequested | None) -> Research:
    """A closed round gives the parts that its joins list; a round cut short, all that came."""
    (requested,) = state.all(ResearchRequested)
    accepted = state.get(ResearchAccepted)
    plan = state.plan or Plan(questions=())
    results = list(_results(state))
    attempts, held = list(page_attempts(state)), await held_pages(state, log, plan)
    pages, previous, request = tuple(held.read.values()), held.previous, requested.request
    decided = state.all(RoundDecided)
    last = decided[-1] if decided else RoundDecided(go_on=False, reason="")
    if not stop and (last.go_on or not decided):
        # A node that was cut off answers for some seconds with what it has.
        raise Unavailable("the run's log was read from a NATS node that is behind")
    steps: list[MayFallShort] = [
        *state.all(TopicDecomposed),
        *state.all(UrlsSelected),
        *(extracted for _, _, extracted in attempts if extracted),
        *decided,
    ]
    stopped = [Setback(kind="stopped", text=f"The run was stopped: {stop.reason}.")] if stop else []
    setbacks = [*stopped, *(setback for step in steps for setback in step.setbacks)]
    return Research(
        run=requested.run,
        request=request,
        today=accepted.today if accepted else requested.at.date(),
        plan=plan,
        pages=pages,
        unread=tuple(held.unread.values()),
        searches=tuple(search for _, search in results),
        kept=held.standing(last.kept),
        unseen=held.standing(last.unread),
        open_questions={gap.question: gap.missing for gap in last.open},
        failures=(
            *_failed_questions(plan, results, attempts, pages),
            *(accepted.unavailable if accepted else ()),
            *_skipped_documents(state),
            *_unread_parts(pages),
            *_withheld(state, Labels.nearest(request.language or plan.language)),
            *_missed_pages(held),
            *([_KEPT_DOCUMENTS] if request.documents and not request.documents_rechecked else []),
        ),
        rounds=state.round,
        stopped_because=stopped[0].text if stop else last.reason,
        setbacks=tuple(dict.fromkeys(setbacks)),
        lost=tuple(dict.fromkeys(_lost(state))),
        ending=stop.ending if stop else "finished",
        accepted=accepted,
        previous=previous,
        private=any(fetched.private for fetched in state.all(ContentFetched))
        or bool(previous and previous.memory.private)
        or bool(requested.parent and requested.parent.private),
        parent=requested.parent,
    )


def _results(state: RunState) -> Iterator[tuple[str, Search]]:
    """Every search, with the id of the sub-question that it was for."""
    for planned in state.all(RoundPlanned):
        round, closed = planned.round, state.get(SearchClosed, planned.round)
        for source, queries in sorted(planned.queries.items()):
            found = state.get(ResultsFound, round, source)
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


def _lost(state: RunState) -> Iterator[str]:
    accepted = state.get(ResearchAccepted)
    if accepted and accepted.request.search and not accepted.sources:
        yield from (gap.reason for gap in accepted.unavailable if gap.subject == "searchers")
    for closed in state.all(SearchClosed):
        yield from (f"no searcher for {source} was heard from" for source in closed.missing)
    if any(closed.missing for closed in state.all(ReadingClosed)):
        yield "no worker that reads pages was heard from"
    for attempt in filter(was_last, state.all(AttemptFailed)):
        yield f"the step {attempt.handler} failed each time that it was tried"
    ours = {HELD_UP, *(c.reason for c in state.all(CallFinished) if c.failure == Lost.__name__)}
    yield from (search.reason for _, search in _results(state) if search.reason in ours)
    problems = [page.problem for page in state.all(ContentFetched)]
    yield from (problem for problem in problems if problem in ours)
    problems += (file.reason for found in state.all(ResultsFound) for file in found.skipped)
    yield from (f"a file was not read ({why})" for why in problems if why in (TOO_SLOW, CRASHED))


def _failed_questions(
    plan: Plan,
    results: Sequence[tuple[str, Search]],
    attempts: Sequence[PageAttempt],
    pages: Sequence[ReadPage],
) -> Iterator[Gap]:
    """Sub-questions with no evidence for want of a search, or as all searches or pages failed."""
    answered = {finding.question for page in pages for finding in page.extraction.findings}
    read = {page.id for page in pages}
    for question in (question for question in plan.questions if question.id not in answered):
        searches = [search for asked, search in results if asked == question.id]
        tried = [one for one in attempts if question.id in one[1].questions]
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


def _missed_pages(held: Held) -> Iterator[Gap]:
    for page in (page for page in held.read.values() if page.missed):
        reason = f"It is quoted as it was last read: {page.missed}."
        yield Gap(subject=page.title, reason=reason, kind="not_rechecked")
    for named in (page for page in held.unread.values() if page.is_missed):
        yield Gap(subject=named.hit.url, reason=f"Not read: {named.problem}.", kind="unreadable")


def _skipped_documents(state: RunState) -> Iterator[Gap]:
    for found in state.all(ResultsFound, round=1):
        for skipped in found.skipped:
            yield Gap(subject=skipped.name, reason=skipped.reason, kind="unreadable")


def _unread_parts(pages: Sequence[ReadPage]) -> Iterator[Gap]:
    for page in (page for page in pages if page.page.unread):
        name = page.hit.key if is_document(page.hit.url) else page.title
        reason = f"Not read: {'; '.join(map(str, page.page.unread))}."
        yield Gap(subject=name, reason=shorten(reason, _LONGEST_REASON), kind="unreadable")


def _withheld(state: RunState, label: Labels) -> Iterator[Gap]:
    counts: Counter[str] = Counter()
    for found in state.all(ResultsFound):
        counts[found.source] += found.withheld
    for source, count in (+counts).items():
        yield Gap(subject=source, reason=label.note(_WITHHELD, n=count))
