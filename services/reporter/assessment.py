"""Coverage, confidence and the run's weakest point, each from a stated rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from briefwire.ranking.credibility import rate
from briefwire.schemas.briefing import (
    Briefing,
    Contrast,
    Coverage,
    Level,
    Rating,
    Source,
    WeakPoint,
)
from briefwire.schemas.setback import Setback
from briefwire.services.reporter.quotes import Gathered
from briefwire.services.reporter.research import Body, ReadPage, Research
from briefwire.services.reporter.wording import Wording
from briefwire.source_names import DOCUMENTS
from briefwire.text.phrases import counted
from briefwire.web.urls import host

_LEVELS: tuple[Level, ...] = ("low", "medium", "high")

_MANY = 1 / 3
_MORE_SOURCES = "Add sources with --sources, or your own files with --documents."
_SOURCE_TROUBLE = {
    "not_configured": ("is not set up", "Run `briefwire doctor`, which names the setting."),
    "rate_limited": ("ran into a rate limit", "Run again later, or choose others with --sources."),
    "failed": ("failed", "Run `briefwire doctor`, or choose others with --sources."),
}


def coverage_of(
    research: Research, gathered: Gathered, body: Body, wording: Wording
) -> Iterator[Coverage]:
    """Counts cited evidence only. A page that repeats a cited quote stands behind it too."""
    pages = {page.id: page for page in research.pages}
    disputed = _disputed(body)
    for question in research.plan.questions:
        bearing = {
            id: origins
            for id in body_citations(body)
            if (origins := [o for o in gathered.origins[id] if o.question == question.id])
        }
        behind = [origin.page for origins in bearing.values() for origin in origins]
        independent = dict.fromkeys(gathered.copies.get(page.id, page.id) for page in behind)
        is_open = question.id in research.open_questions
        rating = _by_sources([pages[id] for id in independent])
        if not disputed.isdisjoint(bearing):
            rating = _at_most(_below(rating.level), rating, "they disagree")
        if is_open:
            rating = _at_most("medium", rating, "the question is still open")
        if not any(page.extraction.by_model for page in behind):
            rating = _at_most("medium", rating, "the quotes were chosen by their words alone")
        yield Coverage(
            id=question.id,
            question=wording.heading(question),
            findings=len(bearing),
            sources=len(independent),
            covered=bool(bearing) and not is_open,
            confidence=rating,
        )


def body_citations(body: Body) -> list[str]:
    """The ids of the quotes that are cited, in the order in which they first are."""
    return list(dict.fromkeys(id for statement in body.statements for id in statement.evidence))


def overall_confidence(coverage: Sequence[Coverage]) -> Rating | None:
    """That of the middle sub-question, and never high while one is not covered."""
    if not coverage:
        return None
    levels = sorted((entry.confidence.level for entry in coverage), key=_LEVELS.index)
    level = levels[(len(levels) - 1) // 2]
    covered = sum(entry.covered for entry in coverage)
    tally = ", ".join(f"{name} for {count}" for name, count in Counter(levels[::-1]).items())
    return Rating(
        level="medium" if level == "high" and covered < len(coverage) else level,
        reason=f"{covered} of {counted(len(coverage), 'sub-question')} covered; {tally}",
    )


def source_quality(sources: Sequence[Source]) -> str:
    """What the cited sources' ratings and dates come to, in a few sentences."""
    if not sources:
        return ""
    independent = len({source.copy_of or source.id for source in sources})
    copies = f" ({independent} with copies counted once)" if independent < len(sources) else ""
    levels = Counter(source.credibility.level for source in sources if source.credibility)
    ratings = ", ".join(f"{levels[level]} {level}" for level in _LEVELS[::-1] if levels[level])
    cited = f"The briefing cites {counted(len(sources), 'source')}{copies}."
    return f"{cited} Credibility: {ratings}. {_dates(sources)}"


def _dates(sources: Sequence[Source]) -> str:
    dates = sorted(source.published for source in sources if source.published)
    if not dates:
        return "No source gives a date."
    period = f"on {dates[0]}" if dates[0] == dates[-1] else f"from {dates[0]} to {dates[-1]}"
    undated = f"; {len(sources) - len(dates)} undated" if len(dates) < len(sources) else ""
    return f"Published {period}{undated}."


def _disputed(body: Body) -> set[str]:
    blocks = (block for section in body.sections for block in section.blocks)
    sides = {side for block in blocks if isinstance(block, Contrast) for side in block.sides}
    return {id for s in body.statements if s.id in sides for id in s.evidence}


def _by_sources(pages: Sequence[ReadPage]) -> Rating:
    if not pages:
        return Rating(level="low", reason="No evidence is cited")
    levels = Counter(rate(page.hit.url).level for page in pages)
    if len(pages) == 1:
        (level,) = levels
        reason = f"One source, of {level} credibility"
        return Rating(level="medium" if level == "high" else "low", reason=reason)
    sources = f"{len(pages)} independent sources"
    if levels["low"] == len(pages):
        return Rating(level="low", reason=f"{sources}, all of low credibility")
    if len({host(page.hit.url) or page.id for page in pages}) == 1:
        return Rating(level="medium", reason=f"{len(pages)} sources, all on one site")
    credible = levels["high"] + levels["medium"]
    return Rating(
        level="high" if credible >= (2 if levels["high"] else 3) else "medium",
        reason=f"{sources}, {levels['high'] or 'none'} of high credibility",
    )


def _below(level: Level) -> Level:
    return _LEVELS[max(0, _LEVELS.index(level) - 1)]


def _at_most(level: Level, rating: Rating, because: str) -> Rating:
    if _LEVELS.index(rating.level) <= _LEVELS.index(level):
        return rating
    return Rating(level=level, reason=f"{rating.reason}, but {because}")


def weak_point(research: Research, body: Body, briefing: Briefing) -> WeakPoint:
    """Weaknesses are tried from the gravest down, and the first that applies is named."""
    checks = (_of_sources, _of_coverage, _of_writing, _of_evidence)
    weakness, remedy = next(
        chain(
            _of_ending(research, (*research.setbacks, *body.setbacks)),
            *(check(research, briefing) for check in checks),
        ),
        ("No weak point stands out; only so much was read.", _read_more(research)),
    )
    return WeakPoint(weakness=weakness, remedy=remedy)


def _of_ending(research: Research, setbacks: Sequence[Setback]) -> Iterator[tuple[str, str]]:
    if research.ending == "cancelled":
        yield "The run was cancelled before it finished.", "Run it again, without --fresh."
    if research.ending == "timed_out":
        yield "Time ran out before the research was done.", "Allow more with --timeout."
    if research.ending == "failed":
        yield _sentence("The run failed", setbacks), "Run `briefwire doctor`, then try again."
    if spent := [setback for setback in setbacks if setback.kind == "budget"]:
        flag = "--budget-tokens" if research.request.budget_usd is None else "--budget-usd"
        yield _sentence("The run was cut short", spent), f"Allow more with {flag}."
    if setbacks:
        remedy = "Check the model with `briefwire doctor`, or set another in BRIEFWIRE_MODEL."
        yield _sentence("A step fell short", setbacks), remedy


def _of_sources(research: Research, briefing: Briefing) -> Iterator[tuple[str, str]]:
    answered = {s.source for s in research.searches if s.outcome in ("found", "nothing")}
    for search in research.searches:
        if search.source not in answered:
            trouble, remedy = _SOURCE_TROUBLE[search.outcome]
            yield f"The source {search.source} {trouble}, and gave nothing.", remedy
    selected = len(research.pages) + len(research.unread)
    if len(research.unread) > _MANY * selected:
        weakness = f"{len(research.unread)} of {counted(selected, 'page')} could not be read."
        yield weakness, "Save the ones that matter, and pass them with --documents."


def _of_coverage(research: Research, briefing: Briefing) -> Iterator[tuple[str, str]]:
    if not briefing.statements:
        weakness = "Nothing that was read bears on the topic."
        yield weakness if research.pages else "No page was found.", _look_wider(research)
    if uncovered := [entry for entry in briefing.coverage if not entry.covered]:
        worst = min(uncovered, key=lambda entry: entry.findings)
        others = f", and so for {len(uncovered) - 1} more" if len(uncovered) > 1 else ""
        remedy = _read_more(research) if worst.findings else _look_wider(research)
        yield f"The evidence does not settle “{worst.question}”{others}.", remedy


def _of_writing(research: Research, briefing: Briefing) -> Iterator[tuple[str, str]]:
    if briefing.quotes_only and not research.models:
        weakness = "The quotes were chosen by their words, and nothing has weighed them."
        yield weakness, "Set BRIEFWIRE_MODEL to have them read, and the briefing written."
    tally = briefing.process.statements
    if (lost := tally.replaced + tally.dropped) > _MANY * tally.drafted:
        weakness = f"{lost} of {counted(tally.drafted, 'drafted statement')} failed the checks."
        yield weakness, "Set a stronger writer in BRIEFWIRE_MODEL_LARGE."


def _of_evidence(research: Research, briefing: Briefing) -> Iterator[tuple[str, str]]:
    doubtful = [s for s in briefing.sources if s.credibility and s.credibility.level == "low"]
    if 2 * len(doubtful) > len(briefing.sources):
        weakness = "Most of the cited sources are of low credibility."
        yield weakness, "Name sites that you trust with --include-domain."
    for level in ("low", "medium"):
        for entry in briefing.coverage:
            if entry.confidence.level == level:
                weakness = f"Confidence in “{entry.question}” is {level}."
                yield f"{weakness} {entry.confidence.reason}.", _read_more(research)


def _look_wider(research: Research) -> str:
    request = research.request
    if request.recency:
        return "Widen --recency, or leave it out."
    if request.include_domains:
        return "Name more sites with --include-domain, or leave it out."
    return _MORE_SOURCES


def _read_more(research: Research) -> str:
    request = research.request
    if request.sources == (DOCUMENTS,):
        return _MORE_SOURCES
    if request.rounds == research.rounds:
        return "Allow more rounds with --rounds."
    if request.depth == "deep":
        return "Read more pages with --max-sources, or narrow the topic with --focus."
    return f"Read more with --depth {'standard' if request.depth == 'quick' else 'deep'}."


def _sentence(opening: str, causes: Sequence[Setback]) -> str:
    return f"{opening}: {causes[0].text.rstrip('.')}." if causes else f"{opening}."
