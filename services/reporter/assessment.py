"""The quality of the sources and the run's weakest point, each from a stated rule."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from briefwire.export.labels import Labels
from briefwire.schemas.briefing import (
    LEVELS,
    Briefing,
    Source,
    WeakPoint,
)
from briefwire.schemas.setback import Setback
from briefwire.services.reporter.body import Body
from briefwire.services.reporter.research import Research
from briefwire.source_names import DOCUMENTS

_MANY = 1 / 3

FORM_FIELDS = {
    "--budget-tokens": "Budget in tokens",
    "--budget-usd": "Budget in dollars",
    "--depth": "Depth",
    "--documents": "Add your own documents",
    "--focus": "Focus",
    "--include-domain": "Only these domains",
    "--max-sources": "Pages in a round",
    "--recency": "Published",
    "--rounds": "Most rounds",
    "--sources": "Search only these sources",
    "--timeout": "Time limit",
}
"""What the browser's form calls each flag. One briefing is read by the users of both."""


class Remedy(NamedTuple):
    text: str
    flags: tuple[str, ...] = ()


Weaknesses = Iterator[tuple[str, Remedy]]

_MORE_SOURCES = Remedy("Add sources, or your own files.", ("--sources", "--documents"))
_SOURCE_TROUBLE = {
    "not_configured": (
        "The source {name} is not set up, and gave nothing.",
        Remedy("Whoever runs Briefwire can set it up; `briefwire doctor` names the setting."),
    ),
    "rate_limited": (
        "The source {name} ran into a rate limit, and gave nothing.",
        Remedy("Try again later, or choose other sources.", ("--sources",)),
    ),
    "failed": (
        "The source {name} failed, and gave nothing.",
        Remedy("Try again later, or choose other sources.", ("--sources",)),
    ),
}


def source_quality(sources: Sequence[Source], label: Labels) -> str:
    """What the cited sources' ratings and dates come to, in a few sentences."""
    if not sources:
        return ""
    note, independent = label.note, len({source.copy_of or source.id for source in sources})
    cited = note("The briefing cites {n} source.|The briefing cites {n} sources.", n=len(sources))
    copies = note("With copies counted once, it cites {n}.", n=independent)
    levels = Counter(source.credibility.level for source in sources if source.credibility)
    ratings = ", ".join(f"{levels[level]} {note(level)}" for level in LEVELS[::-1] if levels[level])
    credibility = note("Credibility: {ratings}.", ratings=ratings)
    told = [cited, *[copies] * (independent < len(sources)), credibility, *_dates(sources, label)]
    return " ".join(told)


def _dates(sources: Sequence[Source], label: Labels) -> Iterator[str]:
    dates = sorted(source.published for source in sources if source.published)
    if not dates:
        yield label.note("No source gives a date.")
    elif dates[0] == dates[-1]:
        yield label.note("Published on {first}.", first=dates[0])
    else:
        yield label.note("Published from {first} to {last}.", first=dates[0], last=dates[-1])
    if 0 < len(dates) < len(sources):
        yield label.note("Undated: {n}.", n=len(sources) - len(dates))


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
    return WeakPoint(weakness=research.label.note(weakness), remedy=_advice(remedy, research.label))


def _advice(remedy: Remedy, label: Labels) -> str:
    if not remedy.flags:
        return label.note(remedy.text)
    where = label.note(
        "In the browser: {fields}. On the command line: {flags}.",
        fields=", ".join(f"“{FORM_FIELDS[flag]}”" for flag in remedy.flags),
        flags=", ".join(remedy.flags),
    )
    return f"{label.note(remedy.text)} {where}"


def _of_ending(research: Research, setbacks: Sequence[Setback]) -> Weaknesses:
    label = research.label
    if research.ending == "cancelled":
        yield "The run was cancelled before it finished.", Remedy("Run it again.")
    if research.ending == "timed_out":
        remedy = Remedy("Allow more time.", ("--timeout",))
        yield "Time ran out before the research was done.", remedy
    if research.ending == "failed":
        remedy = Remedy(
            "Try again. Whoever runs Briefwire can look for the cause with `briefwire doctor`."
        )
        yield _sentence("The run failed", setbacks, label), remedy
    if spent := [setback for setback in setbacks if setback.kind == "budget"]:
        flag = "--budget-tokens" if research.request.budget_usd is None else "--budget-usd"
        remedy = Remedy("Allow a larger budget.", (flag,))
        yield _sentence("The run was cut short", spent, label), remedy
    if others := [setback for setback in setbacks if setback.kind != "model"]:
        yield _sentence("A step fell short", others, label), Remedy("Run it again.")
    if setbacks:
        remedy = Remedy(
            "Try again. Whoever runs Briefwire can check the model with `briefwire doctor`."
        )
        yield _sentence("A step fell short", setbacks, label), remedy


def _of_sources(research: Research, briefing: Briefing) -> Weaknesses:
    for search in research.unanswered_searches:
        trouble, remedy = _SOURCE_TROUBLE[search.outcome]
        yield research.label.note(trouble, name=search.source), remedy
    selected = len(research.pages) + len(research.unread)
    if len(research.unread) > _MANY * selected:
        text = "{some} of {n} page could not be read.|{some} of {n} pages could not be read."
        weakness = research.label.note(text, some=len(research.unread), n=selected)
        yield (
            weakness,
            Remedy("Save the ones that matter, and add them as files.", ("--documents",)),
        )


def _of_coverage(research: Research, briefing: Briefing) -> Weaknesses:
    if briefing.answered == "no":
        weakness = "Nothing that was read answers the topic."
        yield weakness if research.pages else "No page was found.", _look_wider(research)
    if uncovered := [entry for entry in briefing.coverage if entry.answered in ("no", "partly")]:
        worst = min(uncovered, key=lambda entry: entry.findings)
        remedy = _read_more(research) if worst.findings else _look_wider(research)
        text = "The evidence does not settle “{question}”."
        if len(uncovered) > 1:
            text = "The evidence does not settle “{question}”, and so for {n} more."
        yield research.label.note(text, question=worst.question, n=len(uncovered) - 1), remedy


def _of_writing(research: Research, briefing: Briefing) -> Weaknesses:
    if briefing.quotes_only and not research.models:
        weakness = "The quotes were chosen by their words, and nothing has weighed them."
        remedy = "A model would weigh them. Whoever runs Briefwire can set one in BRIEFWIRE_MODEL."
        yield weakness, Remedy(remedy)
    tally = briefing.process.statements
    if (lost := tally.replaced + tally.dropped) > _MANY * tally.drafted:
        text = "{some} of {n} drafted statements were not published."
        weakness = research.label.note(text, some=lost, n=tally.drafted)
        remedy = "Whoever runs Briefwire can set a stronger writer in BRIEFWIRE_MODEL_LARGE."
        yield weakness, Remedy(remedy)


def _of_evidence(research: Research, briefing: Briefing) -> Weaknesses:
    doubtful = [s for s in briefing.sources if s.credibility and s.credibility.level == "low"]
    if 2 * len(doubtful) > len(briefing.sources):
        weakness = "Most of the cited sources are of low credibility."
        yield weakness, Remedy("Name sites that you trust.", ("--include-domain",))
    if (confidence := briefing.confidence) and confidence.level != "high":
        note, text = research.label.note, "Confidence in the answer is {level}. {reason}."
        weakness = note(text, level=note(confidence.level), reason=confidence.reason)
        yield weakness, _read_more(research)


def _look_wider(research: Research) -> Remedy:
    request = research.request
    if request.recency:
        return Remedy("Allow older sources.", ("--recency",))
    if request.include_domains:
        return Remedy("Name more sites, or none.", ("--include-domain",))
    return _MORE_SOURCES


def _read_more(research: Research) -> Remedy:
    request = research.request
    if request.sources == (DOCUMENTS,):
        return _MORE_SOURCES
    if request.rounds == research.rounds:
        return Remedy("Allow more rounds.", ("--rounds",))
    if request.depth == "deep":
        return Remedy("Read more pages, or narrow the topic.", ("--max-sources", "--focus"))
    return Remedy("Choose a greater depth.", ("--depth",))


def _sentence(opening: str, causes: Sequence[Setback], label: Labels) -> str:
    cause = f": {label.note(causes[0].text).rstrip('.。')}" if causes else ""
    return f"{label.note(opening)}{cause}."
