"""The run's review of itself: its weakest point, and the flag or setting that would help."""

from collections.abc import Iterator

from briefwire.schemas.briefing import Briefing, Review
from briefwire.services.reporter.dossier import Dossier
from briefwire.source_names import DOCUMENTS
from briefwire.text.plurals import counted

_MANY = 1 / 3
_MORE_SOURCES = "Add sources with --sources, or your own files with --documents."
_SOURCE_TROUBLE = {
    "not_configured": ("is not set up", "Run `briefwire doctor`, which names the setting."),
    "rate_limited": ("ran into a rate limit", "Run again later, or choose others with --sources."),
    "failed": ("failed", "Run `briefwire doctor`, or choose others with --sources."),
}


def review_of(dossier: Dossier, briefing: Briefing) -> Review:
    """Weaknesses are tried from the gravest down, and the first that applies is named."""
    checks = (_of_ending, _of_sources, _of_coverage, _of_writing, _of_evidence)
    weakness, remedy = next(
        (found for check in checks for found in check(dossier, briefing)),
        ("No weak point stands out; only so much was read.", _read_more(dossier)),
    )
    return Review(weakness=weakness, remedy=remedy)


def _of_ending(dossier: Dossier, briefing: Briefing) -> Iterator[tuple[str, str]]:
    setbacks = briefing.process.setbacks
    if dossier.ending == "cancelled":
        yield "The run was cancelled before it finished.", "Run it again, without --fresh."
    if dossier.ending == "timed_out":
        yield "Time ran out before the research was done.", "Allow more with --timeout."
    if dossier.ending == "failed":
        yield _sentence("The run failed", setbacks), "Run `briefwire doctor`, then try again."
    if spent := [setback for setback in setbacks if "budget" in setback.lower()]:
        flag = "--budget-tokens" if dossier.request.budget_usd is None else "--budget-usd"
        yield _sentence("The run was cut short", spent), f"Allow more with {flag}."
    if setbacks:
        remedy = "Check the model with `briefwire doctor`, or set another in BRIEFWIRE_MODEL."
        yield _sentence("A step fell short", setbacks), remedy


def _of_sources(dossier: Dossier, briefing: Briefing) -> Iterator[tuple[str, str]]:
    answered = {s.source for s in dossier.searches if s.outcome in ("found", "nothing")}
    for search in dossier.searches:
        if search.source not in answered:
            trouble, remedy = _SOURCE_TROUBLE[search.outcome]
            yield f"The source {search.source} {trouble}, and gave nothing.", remedy
    selected = len(dossier.pages) + len(dossier.unread)
    if len(dossier.unread) > _MANY * selected:
        weakness = f"{len(dossier.unread)} of {counted(selected, 'page')} could not be read."
        yield weakness, "Save the ones that matter, and pass them with --documents."


def _of_coverage(dossier: Dossier, briefing: Briefing) -> Iterator[tuple[str, str]]:
    if not briefing.statements:
        weakness = "Nothing that was read bears on the topic."
        yield weakness if dossier.pages else "No page was found.", _look_wider(dossier)
    if uncovered := [entry for entry in briefing.coverage if not entry.covered]:
        worst = min(uncovered, key=lambda entry: entry.findings)
        others = f", and so for {len(uncovered) - 1} more" if len(uncovered) > 1 else ""
        remedy = _read_more(dossier) if worst.findings else _look_wider(dossier)
        yield f"The evidence does not settle “{worst.question}”{others}.", remedy


def _of_writing(dossier: Dossier, briefing: Briefing) -> Iterator[tuple[str, str]]:
    if briefing.quotes_only and not dossier.models:
        weakness = "The quotes were chosen by their words, and nothing has weighed them."
        yield weakness, "Set BRIEFWIRE_MODEL to have them read, and the briefing written."
    tally = briefing.process.statements
    if (lost := tally.replaced + tally.dropped) > _MANY * tally.drafted:
        weakness = f"{lost} of {counted(tally.drafted, 'drafted statement')} failed the checks."
        yield weakness, "Set a stronger writer in BRIEFWIRE_MODEL_LARGE."


def _of_evidence(dossier: Dossier, briefing: Briefing) -> Iterator[tuple[str, str]]:
    doubtful = [s for s in briefing.sources if s.credibility and s.credibility.level == "low"]
    if 2 * len(doubtful) > len(briefing.sources):
        weakness = "Most of the cited sources are of low credibility."
        yield weakness, "Name sites that you trust with --include-domain."
    for level in ("low", "medium"):
        for entry in briefing.coverage:
            if entry.confidence.level == level:
                weakness = f"Confidence in “{entry.question}” is {level}."
                yield f"{weakness} {entry.confidence.reason}.", _read_more(dossier)


def _look_wider(dossier: Dossier) -> str:
    request = dossier.request
    if request.recency:
        return "Widen --recency, or leave it out."
    if request.include_domains:
        return "Name more sites with --include-domain, or leave it out."
    return _MORE_SOURCES


def _read_more(dossier: Dossier) -> str:
    request = dossier.request
    if request.sources == (DOCUMENTS,):
        return _MORE_SOURCES
    if request.rounds == dossier.rounds:
        return "Allow more rounds with --rounds."
    if request.depth == "deep":
        return "Read more pages with --max-sources, or narrow the topic with --focus."
    return f"Read more with --depth {'standard' if request.depth == 'quick' else 'deep'}."


def _sentence(opening: str, causes: tuple[str, ...] | list[str]) -> str:
    return f"{opening}: {causes[0].rstrip('.')}." if causes else f"{opening}."
