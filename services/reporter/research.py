"""What a briefing is made from, read from the run's state. All that follows is a function of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from briefwire.bus.log import RunLog
from briefwire.pipeline.state import RunState
from briefwire.schemas.briefing import Briefing, Gap, Section, Statement, Tally
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    ResearchAccepted,
    ResultsFound,
    RoundDecided,
    TopicDecomposed,
    UrlsSelected,
)
from briefwire.schemas.findings import Extraction, Finding, Revision
from briefwire.schemas.internal_events import (
    ReadingClosed,
    ResearchRequested,
    RoundPlanned,
    SearchClosed,
    StopRequested,
)
from briefwire.schemas.memory import KnownPage, Memory
from briefwire.schemas.page import Hit, Page, Search, is_document
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest
from briefwire.schemas.setback import MayFallShort, Setback
from briefwire.schemas.work import Assignment, QueryResult
from briefwire.source_names import DOCUMENTS
from briefwire.text.shorten import shorten

_KEPT_DOCUMENTS = Gap(
    subject=DOCUMENTS,
    reason="They are as last uploaded; `briefwire refresh` uploads them again.",
    kind="not_rechecked",
)

_LONGEST_REASON = 1000

STOPPED = "the run was stopped first"

Part = tuple[int, Assignment, FindingsExtracted | None]


@dataclass(frozen=True, kw_only=True)
class Selected:
    """A hit that the run set out to read."""

    id: str
    via: str
    hit: Hit


@dataclass(frozen=True, kw_only=True)
class ReadPage(Selected):
    page: Page
    extraction: Extraction
    snapshot: str = ""
    """The digest that `page` is stored under."""
    private: bool = False
    revisions: tuple[Revision, ...] = ()

    @property
    def title(self) -> str:
        return self.page.title or self.hit.title or self.hit.url

    @property
    def published(self) -> date | None:
        return self.page.published or self.hit.published


@dataclass(frozen=True, kw_only=True)
class UnreadPage(Selected):
    problem: str


@dataclass(frozen=True)
class Previous:
    """The topic's last run."""

    memory: Memory
    briefing: Briefing
    pages: dict[str, Page]
    """By id, each known page as it was then."""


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
    summary: str = ""
    """A model's running summary. Unchecked, so never published."""
    themes: tuple[str, ...] = ()
    open_questions: dict[str, str] = field(default_factory=dict)
    """By sub-question id, what the last round left open. Possibly a model's unchecked words."""
    failures: tuple[Gap, ...] = ()
    """Sources, documents and sub-questions that failed, by name."""
    rounds: int = 0
    stopped_because: str = ""
    setbacks: tuple[Setback, ...] = ()
    """Time or budget ran out, or a model step fell back."""
    ending: Literal["finished", "timed_out", "cancelled", "failed"] = "finished"
    models: dict[str, str] = field(default_factory=dict)
    seconds: float = 0.0
    previous: Previous | None = None
    private: bool = False

    @property
    def language(self) -> str:
        """The language to write in."""
        return self.request.language or self.plan.language


@dataclass(frozen=True)
class Quote:
    """A finding that statements may cite, under the id that they cite it by."""

    id: str
    source: ReadPage
    finding: Finding

    @property
    def text(self) -> str:
        return self.source.page.text[self.finding.start : self.finding.end]


@dataclass(frozen=True, kw_only=True)
class Body:
    """The document itself, written or quoted. Its statements cite quotes."""

    sections: tuple[Section, ...] = ()
    statements: tuple[Statement, ...] = ()
    offered: frozenset[str] = frozenset()
    """The ids of the quotes that were shown to the writer, or quoted."""
    quotes_only: bool = False
    tally: Tally = field(default_factory=Tally)
    setbacks: tuple[Setback, ...] = ()
    """Each part that fell back from a model to quotes, and why."""


def by_question(quotes: Iterable[Quote]) -> list[list[Quote]]:
    groups: dict[str, list[Quote]] = {}
    for quote in quotes:
        groups.setdefault(quote.finding.question, []).append(quote)
    return list(groups.values())


async def load_research(state: RunState, log: RunLog, stop: StopRequested | None) -> Research:
    """A closed round gives the parts that its joins list; a round cut short, all that came."""
    (requested,) = state.all(ResearchRequested)
    accepted = state.get(ResearchAccepted)
    plan = state.plan or Plan(questions=())
    results = list(_results(state))
    parts, previous = list(parts_of(state)), await previous_of(state, log)
    collected = await collect_pages(state, parts, log, previous, plan)
    pages, request = tuple(collected.read.values()), requested.request
    decided = state.all(RoundDecided)
    last = decided[-1] if decided else RoundDecided(go_on=False, reason="")
    steps: list[MayFallShort] = [
        *state.all(TopicDecomposed),
        *state.all(UrlsSelected),
        *(extracted for _, _, extracted in parts if extracted),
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
        unread=tuple(collected.unread.values()),
        searches=tuple(search for _, search in results),
        summary=last.summary,
        themes=last.themes,
        open_questions={gap.question: gap.missing for gap in last.open},
        failures=(
            *_failed_questions(plan, results, parts, pages),
            *(accepted.unavailable if accepted else ()),
            *_skipped_documents(state),
            *_unread_parts(pages),
            *_withheld(state),
            *collected.not_rechecked,
            *([_KEPT_DOCUMENTS] if request.documents and not request.documents_rechecked else []),
        ),
        rounds=state.round,
        stopped_because=stopped[0].text if stop else last.reason,
        setbacks=tuple(dict.fromkeys(setbacks)),
        ending=stop.ending if stop else "finished",
        models={tier: spec.name for tier, spec in accepted.models.items()} if accepted else {},
        previous=previous,
        private=any(fetched.private for fetched in state.all(ContentFetched))
        or bool(previous and previous.memory.private),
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


def _skipped_documents(state: RunState) -> Iterator[Gap]:
    for found in state.all(ResultsFound, round=1):
        for skipped in found.skipped:
            yield Gap(subject=skipped.name, reason=skipped.reason, kind="unreadable")


def _unread_parts(pages: Sequence[ReadPage]) -> Iterator[Gap]:
    for page in (page for page in pages if page.page.unread):
        name = page.hit.key if is_document(page.hit.url) else page.title
        reason = f"Not read: {'; '.join(map(str, page.page.unread))}."
        yield Gap(subject=name, reason=shorten(reason, _LONGEST_REASON), kind="unreadable")


def _withheld(state: RunState) -> Iterator[Gap]:
    counts: Counter[str] = Counter()
    for found in state.all(ResultsFound):
        counts[found.source] += found.withheld
    for source, count in (+counts).items():
        some = "One search was" if count == 1 else f"{count} searches were"
        reason = f"{some} not made, to keep words from private text out of web searches."
        yield Gap(subject=source, reason=reason)


def parts_of(state: RunState) -> Iterator[Part]:
    """Each page that a round set out to read, spares included, with its findings if they count."""
    for selected in state.all(UrlsSelected):
        round, closed = selected.round, state.get(ReadingClosed, selected.round)
        for first in selected.pages:
            for page in (first, *selected.spares.get(first.id, ())):
                counts = closed is None or page.id in closed.arrived
                extracted = state.get(FindingsExtracted, round, page.id) if counts else None
                yield round, page, extracted
                if not (extracted and extracted.replaced_by):
                    break


@dataclass
class Collected:
    read: dict[str, ReadPage] = field(default_factory=dict)
    unread: dict[str, UnreadPage] = field(default_factory=dict)
    not_rechecked: list[Gap] = field(default_factory=list)


async def previous_of(state: RunState, log: RunLog) -> Previous | None:
    decomposed = state.get(TopicDecomposed)
    if not (decomposed and decomposed.memory):
        return None
    memory = await log.load(Memory, decomposed.memory)
    snapshots = {known.page.id: known.snapshot for known in memory.pages}
    snapshots |= {one.page: one.before for one in state.all(FindingsExtracted) if one.before}
    pages = {id: await log.load(Page, snapshot) for id, snapshot in snapshots.items()}
    return Previous(memory, await log.load(Briefing, memory.briefing), pages)


async def collect_pages(
    state: RunState, parts: Sequence[Part], log: RunLog, previous: Previous | None, plan: Plan
) -> Collected:
    collected = Collected()
    for round, page, extracted in parts:
        fetched = state.get(ContentFetched, round, page.id)
        if fetched and extracted and not extracted.problem:
            collected.unread.pop(page.id, None)
            extraction = _with_earlier(
                extracted.extraction, fetched.snapshot, collected.read.get(page.id)
            )
            collected.read[page.id] = ReadPage(
                id=page.id,
                via=page.via,
                hit=page.hit,
                page=await log.load(Page, fetched.snapshot),
                extraction=extraction,
                snapshot=fetched.snapshot,
                private=fetched.is_private,
                revisions=extracted.revisions,
            )
        elif page.id not in collected.read:
            late = (
                "no worker was running to read it" if state.get(ReadingClosed, round) else STOPPED
            )
            problem = extracted.problem if extracted else late
            collected.unread[page.id] = UnreadPage(
                id=page.id, via=page.via, hit=page.hit, problem=problem
            )
    if previous:
        _keep_unreachable(collected, previous, plan)
    return collected


def _with_earlier(extraction: Extraction, snapshot: str, earlier: ReadPage | None) -> Extraction:
    """A page that is read again for a playbook's subjects keeps what it gave the first time."""
    if not earlier or earlier.snapshot != snapshot:
        return extraction
    findings = dict.fromkeys((*extraction.findings, *earlier.extraction.findings))
    return extraction.model_copy(update={"findings": tuple(findings)})


def _keep_unreachable(collected: Collected, previous: Previous, plan: Plan) -> None:
    """A page that cannot be reached today has withdrawn nothing, so its last snapshot stands."""
    for known in previous.memory.pages:
        page = known.page
        if page.id not in collected.read:
            kept = collected.read[page.id] = ReadPage(
                id=page.id,
                via=page.via,
                hit=page.hit,
                page=previous.pages[page.id],
                extraction=_refiled(_quotable(known), previous.memory.plan, plan),
                snapshot=known.snapshot,
                private=known.private,
            )
            unread = collected.unread.pop(page.id, None)
            problem = unread.problem if unread else STOPPED
            reason = f"It is quoted as it was last read: {problem}."
            collected.not_rechecked.append(
                Gap(subject=kept.title, reason=reason, kind="not_rechecked")
            )


def _quotable(known: KnownPage) -> Extraction:
    """The findings whose text this run holds."""
    if not known.whole:
        return known.extraction
    kept = (f for f in known.extraction.findings if (f.start, f.end) in known.cited)
    return known.extraction.model_copy(update={"findings": tuple(kept)})


def _refiled(extraction: Extraction, before: Plan, now: Plan) -> Extraction:
    """A reviewer's edit renumbers the sub-questions, and may remove some."""
    if before == now:
        return extraction
    by_text = {question.text: question.id for question in now.questions}
    ids = {question.id: by_text.get(question.text, "") for question in before.questions}
    findings = (
        f.model_copy(update={"question": ids.get(f.question, "")}) for f in extraction.findings
    )
    return extraction.model_copy(update={"findings": tuple(findings)})
