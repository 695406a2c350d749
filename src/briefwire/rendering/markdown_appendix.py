"""The Markdown that follows the body: unknowns, confidence, sources and the run."""

from collections.abc import Iterator

from briefwire.rendering.bibliography import Entry, Reference
from briefwire.rendering.markdown_syntax import bullets, dotted, escape, link, strong, table
from briefwire.rendering.text import brief
from briefwire.rendering.view import View
from briefwire.schemas.briefing import Rating


def blocks(view: View) -> Iterator[str]:
    sections = {
        "tried": _tried,
        "gaps": _gaps,
        "assessment": _assessment,
        "sources": _sources,
        "run": _run,
        "review": _review,
    }
    for name in view.closing_sections:
        yield f"## {view.label(name)}"
        yield from sections[name](view)
    yield f"{view.label('colophon')} · {escape(view.briefing.run)}"


def _tried(view: View) -> Iterator[str]:
    yield _searches(view) if view.briefing.process.searches else view.label("no_searches")


def _gaps(view: View) -> Iterator[str]:
    if not view.gaps:
        yield view.label("no_gaps")
    for kind, gaps in view.gaps.items():
        yield f"### {view.label(f'gap_{kind}')}"
        yield bullets(f"{strong(brief(gap.subject))} — {escape(gap.reason)}" for gap in gaps)


def _assessment(view: View) -> Iterator[str]:
    briefing, label = view.briefing, view.label
    if briefing.confidence:
        yield f"**{label('confidence')}:** {_rating(view, briefing.confidence)}"
    if briefing.source_quality:
        yield f"**{label('source_quality')}:** {escape(briefing.source_quality)}"
    yield bullets(
        f"**{label(f'check_{check}')}:** {count} ({escape(view.share(check))}) — "
        + label(f"check_{check}_means")
        for check, count in view.checks.items()
    )
    yield label("how_marked") if view.statements else ""


def _rating(view: View, rating: Rating) -> str:
    return f"{view.label(f'level_{rating.level}')} — {escape(rating.reason)}"


def _sources(view: View) -> Iterator[str]:
    lists = {"sources_cited": view.sources.cited, "sources_consulted": view.sources.consulted}
    for title, entries in lists.items():
        if entries:
            yield f"### {view.label(title)}"
            yield "\n".join(_entry(view, entry) for entry in entries)


def _entry(view: View, entry: Entry) -> str:
    number = f"{entry.number}. "
    indent = " " * len(number)
    copies = (f"\n{indent}- {view.label('copy')}: {_source(view, c)}" for c in entry.copies)
    return number + _source(view, entry.original) + "".join(copies)


def _source(view: View, source: Reference) -> str:
    parts = [
        link(source.title, source.link),
        *map(escape, [*source.facts, source.via, source.badge]),
    ]
    if rating := source.credibility:
        parts.append(f"{view.label(f'credibility_{rating.level}')}: {escape(rating.reason)}")
    if source.problem:
        parts.append(f"{view.label('gap_unreadable')}: {escape(source.problem)}")
    return dotted(parts)


def _run(view: View) -> Iterator[str]:
    label = view.label
    yield dotted(f"{name}: {strong(value)}" for name, value in view.run_figures)
    yield bullets(f"{name}: {escape(value)}" for name, value in view.run_facts)
    if view.briefing.coverage:
        yield f"### {label('coverage')}"
        yield _coverage(view)
    for title, counts in view.tallies.items():
        yield f"### {title}"
        yield dotted(f"{name}: **{label.number(value)}**" for name, value in counts)
    if view.statements and view.briefing.process.searches:
        yield f"### {label('queries')}"
        yield _searches(view)


def _coverage(view: View) -> str:
    label = view.label
    return table(
        [label(name) for name in ("question", "outcome", "findings", "sources", "confidence")],
        (
            [
                escape(brief(row.question)),
                label("covered" if row.covered else "not_covered"),
                label.number(row.findings),
                label.number(row.sources),
                _rating(view, row.confidence),
            ]
            for row in view.briefing.coverage
        ),
    )


def _searches(view: View) -> str:
    return table(
        [view.label(name) for name in ("round", "source", "query", "outcome")],
        (
            [
                str(search.round),
                escape(search.source),
                escape(brief(search.query)),
                dotted([view.outcome(search), escape(search.reason)]),
            ]
            for search in view.briefing.process.searches
        ),
    )


def _review(view: View) -> Iterator[str]:
    if review := view.briefing.process.review:
        yield f"**{view.label('weakness')}:** {escape(review.weakness)}"
        yield f"**{view.label('remedy')}:** {escape(review.remedy)}"
