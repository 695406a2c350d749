"""What the briefing does not know. An open question, a failure and an empty search differ."""

from collections.abc import Iterable, Iterator, Sequence

from briefwire.export.labels import Labels
from briefwire.schemas.briefing import Coverage, Gap, Unchecked
from briefwire.schemas.page import Paper, Search
from briefwire.schemas.work import NOTHING_BEARS, UNSETTLED
from briefwire.services.reporter.body import Body
from briefwire.services.reporter.research import Research
from briefwire.services.reporter.wording import Wording
from briefwire.text.phrases import counted

_MAX_REASONS = 2
_RETRACTED = "This paper has been retracted, so no statement rests on it."
_UNCHECKED = "It is cited, and may have been retracted"
_HAPPENED = {
    "nothing": "{searches} found nothing",
    "failed": "{searches} failed",
    "rate_limited": "{searches} ran into a rate limit",
    "not_configured": "{searches} could not be made",
}


def gaps_of(research: Research, body: Body, wording: Wording) -> tuple[Gap, ...]:
    """Sub-questions first, then sources and documents; one gap for each subject and kind."""
    covered = {entry.question for entry in body.coverage if entry.covered}
    failures = [gap for gap in _failures(research, wording) if gap.subject not in covered]
    failed = {gap.subject for gap in failures}
    unanswered = (
        Gap(subject=entry.question, reason=_why_open(research, body, entry, wording))
        for entry in body.coverage
        if is_open(entry, body) and entry.question not in failed
    )
    distinct: dict[tuple[str, str], Gap] = {}
    searches = _search_gaps(research.searches, research.label)
    for gap in (*unanswered, *_retractions(research, body), *failures, *searches):
        reason = research.label.note(gap.reason)
        distinct.setdefault((gap.subject, gap.kind), gap.model_copy(update={"reason": reason}))
    return tuple(distinct.values())


def _retractions(research: Research, body: Body) -> Iterator[Gap]:
    for page in (*research.pages, *research.unread):
        if page.hit.is_retracted:
            yield Gap(subject=page.hit.title or page.hit.url, reason=_RETRACTED, kind="retracted")
    cited = ((quote.source.title, quote.source.hit.paper) for quote in body.quotes.values())
    yield from unchecked_papers(cited, research.label)


def unchecked_papers(cited: Iterable[tuple[str, Paper | None]], label: Labels) -> Iterator[Gap]:
    for title, paper in cited:
        if paper and paper.retracted is None:
            reason = label.note(f"{_UNCHECKED}: {paper.unchecked or 'no catalogue says'}.")
            yield Gap(subject=title, reason=reason, kind="retraction_unchecked")


def unchecked_of(research: Research) -> Iterator[Unchecked]:
    """What makes "nothing changed" unsure. Of sixty pages that are not cited, one always fails."""
    for unread in (page for page in research.unread if page.is_missed):
        url = unread.hit.url
        yield Unchecked(source=unread.id, title=url, url=url, reason=unread.problem)
    if not research.previous:
        return
    followed = {one.page.id for one in research.previous.memory.pages if one.is_relied_on}
    for page in (page for page in research.pages if page.id in followed or page.untold):
        more = f"{counted(page.untold, 'more change')} did not fit" if page.untold else ""
        if reason := page.missed or more:
            yield Unchecked(source=page.id, title=page.title, url=page.hit.url, reason=reason)
    failed = _search_gaps(research.unanswered_searches, research.label)
    down = [*failed, *research.as_accepted.unavailable]
    for name, gap in {gap.subject: gap for gap in down}.items():
        yield Unchecked(source=name, title=name, reason=gap.reason.rstrip("."))


def is_open(entry: Coverage, body: Body) -> bool:
    return entry.answered != "yes" if entry.answered else entry.id in body.missing


def _failures(research: Research, wording: Wording) -> Iterator[Gap]:
    """A failed sub-question may be named in a model's words, which need the usual check."""
    questions = {name: q for q in research.plan.questions for name in (q.text, q.heading)}
    for gap in research.failures:
        question = questions.get(gap.subject)
        yield gap.model_copy(update={"subject": wording.heading(question)}) if question else gap


def _why_open(research: Research, body: Body, entry: Coverage, wording: Wording) -> str:
    if not research.pages:
        return "No page was read."
    reason = body.missing.get(entry.id, "")
    if reason and wording.allows(reason):
        return reason
    if entry.findings:
        return UNSETTLED
    if any(f.question == entry.id for page in research.pages for f in page.extraction.findings):
        return "Something was found on it, but the briefing cites none of it."
    return NOTHING_BEARS


def _search_gaps(searches: Sequence[Search], label: Labels) -> Iterator[Gap]:
    for source, outcome in dict.fromkeys((search.source, search.outcome) for search in searches):
        if outcome == "found":
            continue
        made = [search for search in searches if search.source == source]
        alike = [search for search in made if search.outcome == outcome]
        reasons = list(dict.fromkeys(s.reason.rstrip(".") for s in alike if s.reason))
        why = f": {'; '.join(reasons[:_MAX_REASONS])}" if reasons else ""
        happened = label.note(_HAPPENED[outcome], searches=_how_many(len(alike), len(made), label))
        yield Gap(subject=source, reason=f"{happened}{why}.", kind=outcome)


def _how_many(some: int, made: int, label: Labels) -> str:
    if some < made:
        return label.note("{some} of {n} searches", some=some, n=made)
    return label.note("The search|All {n} searches", n=made)
