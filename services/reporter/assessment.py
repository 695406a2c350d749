"""The quality of the sources and the run's weakest point, each from a stated rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from briefwire.schemas.briefing import (
    Briefing,
    Source,
    WeakPoint,
)
from briefwire.schemas.setback import Setback
from briefwire.services.reporter.body import Body
from briefwire.services.reporter.confidence import LEVELS
from briefwire.services.reporter.research import Research
from briefwire.source_names import DOCUMENTS
from briefwire.text.phrases import counted

_MANY = 1 / 3
_MORE_SOURCES = "Add sources with --sources, or your own files with --documents."
_SOURCE_TROUBLE = {
    "not_configured": ("is not set up", "Run `briefwire doctor`, which names the setting."),
    "rate_limited": ("ran into a rate limit", "Run again later, or choose others with --sources."),
    "failed": ("failed", "Run `briefwire doctor`, or choose others with --sources."),
}


def source_quality(sources: Sequence[Source]) -> str:
    """What the cited sources' ratings and dates come to, in a few sentences."""
    if not sources:
        return ""
    independent = len({source.copy_of or source.id for source in sources})
    copies = f" ({independent} with copies counted once)" if independent < len(sources) else ""
    levels = Counter(source.credibility.level for source in sources if source.credibility)
    ratings = ", ".join(f"{levels[level]} {level}" for level in LEVELS[::-1] if levels[level])
    cited = f"The briefing cites {counted(len(sources), 'source')}{copies}."
    return f"{cited} Credibility: {ratings}. {_dates(sources)}"


def _dates(sources: Sequence[Source]) -> str:
    dates = sorted(source.published for source in sources if source.published)
    if not dates:
        return "No source gives a date."
    period = f"on {dates[0]}" if dates[0] == dates[-1] else f"from {dates[0]} to {dates[-1]}"
    undated = f"; {len(sources) - len(dates)} undated" if len(dates) < len(sources) else ""
    return f"Published {period}{undated}."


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
    if briefing.answered == "no":
        weakness = "Nothing that was read answers the topic."
        yield weakness if research.pages else "No page was found.", _look_wider(research)
    if uncovered := [entry for entry in briefing.coverage if entry.answered in ("no", "partly")]:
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
    if (confidence := briefing.confidence) and confidence.level != "high":
        weakness = f"Confidence in the answer is {confidence.level}. {confidence.reason}."
        yield weakness, _read_more(research)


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
