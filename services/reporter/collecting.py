"""The pages of a run: those that were read, those that were not, and those of its last run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from briefwire.bus.log import RunLog
from briefwire.schemas.briefing import Briefing, Gap
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    TopicDecomposed,
    UrlsSelected,
)
from briefwire.schemas.findings import Extraction
from briefwire.schemas.internal import ReadingClosed
from briefwire.schemas.memory import KnownPage, Memory
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import Plan
from briefwire.schemas.work import Assignment
from briefwire.services.reporter.dossier import Previous, ReadPage, UnreadPage
from briefwire.steps.history import History

STOPPED = "the run was stopped first"

Part = tuple[int, Assignment, FindingsExtracted | None]


def parts_of(history: History) -> Iterator[Part]:
    """Each page that a round set out to read, spares included, with its findings if they count."""
    for selected in history.all(UrlsSelected):
        round, closed = selected.round, history.get(ReadingClosed, selected.round)
        for first in selected.pages:
            for page in (first, *selected.spares.get(first.id, ())):
                counts = closed is None or page.id in closed.arrived
                extracted = history.get(FindingsExtracted, round, page.id) if counts else None
                yield round, page, extracted
                if not (extracted and extracted.replaced_by):
                    break


@dataclass
class Collected:
    read: dict[str, ReadPage] = field(default_factory=dict)
    unread: dict[str, UnreadPage] = field(default_factory=dict)
    not_rechecked: list[Gap] = field(default_factory=list)


async def previous_of(history: History, log: RunLog) -> Previous | None:
    decomposed = history.get(TopicDecomposed)
    if not (decomposed and decomposed.memory):
        return None
    memory = await log.load(Memory, decomposed.memory)
    snapshots = {known.page.id: known.snapshot for known in memory.pages}
    snapshots |= {one.page: one.before for one in history.all(FindingsExtracted) if one.before}
    pages = {id: await log.load(Page, snapshot) for id, snapshot in snapshots.items()}
    return Previous(memory, await log.load(Briefing, memory.briefing), pages)


async def collect_pages(
    history: History, parts: Sequence[Part], log: RunLog, previous: Previous | None, plan: Plan
) -> Collected:
    collected = Collected()
    for round, page, extracted in parts:
        fetched = history.get(ContentFetched, round, page.id)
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
                "no worker was running to read it" if history.get(ReadingClosed, round) else STOPPED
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
