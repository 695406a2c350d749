"""Coverage and confidence, from stated rules. Each rating gives the rule that decided it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from briefwire.schemas.briefing import Contrast, Coverage, Level, Rating, Source
from briefwire.services.reporter.dossier import Body, Dossier, ReadPage
from briefwire.services.reporter.exhibits import Gathered
from briefwire.services.reporter.wording import Wording
from briefwire.steps.credibility import rate
from briefwire.text.plurals import counted
from briefwire.web.urls import host

_LEVELS: tuple[Level, ...] = ("low", "medium", "high")


def coverage_of(
    dossier: Dossier, gathered: Gathered, body: Body, wording: Wording
) -> Iterator[Coverage]:
    """Counts cited evidence only. A page that repeats a cited quote stands behind it too."""
    pages = {page.id: page for page in dossier.pages}
    disputed = _disputed(body)
    for question in dossier.plan.questions:
        bearing = {
            id: origins
            for id in body_citations(body)
            if (origins := [o for o in gathered.origins[id] if o.question == question.id])
        }
        behind = [origin.page for origins in bearing.values() for origin in origins]
        independent = dict.fromkeys(gathered.copies.get(page.id, page.id) for page in behind)
        is_open = question.id in dossier.open_questions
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
    """The ids of the exhibits that are cited, in the order in which they first are."""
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
