"""A briefing as Markdown, with its quotes as footnotes."""

from collections.abc import Iterator
from typing import assert_never

from briefwire.rendering import markdown_appendix
from briefwire.rendering.bibliography import Citation
from briefwire.rendering.changes import Run
from briefwire.rendering.markdown_syntax import (
    bullets,
    code,
    dotted,
    escape,
    link,
    quoted,
    strong,
    table,
)
from briefwire.rendering.text import brief
from briefwire.rendering.view import View
from briefwire.schemas.briefing import (
    Block,
    Briefing,
    Contrast,
    Excerpt,
    Heading,
    Items,
    Paragraph,
    Statement,
    StatementIds,
    Table,
    Verdict,
)


def render_markdown(briefing: Briefing) -> str:
    return markdown_of(View(briefing))


def markdown_of(view: View) -> str:
    blocks = [*_opening(view), *_changes(view)]
    for section in view.briefing.sections:
        blocks.append(f"## {escape(brief(section.title))}")
        blocks += (_block(view, block) for block in section.blocks)
    blocks += markdown_appendix.blocks(view)
    blocks += map(_footnote, view.sources.citations.values())
    return "\n\n".join(filter(None, blocks)) + "\n"


def _opening(view: View) -> Iterator[str]:
    briefing, label = view.briefing, view.label
    yield f"# {escape(view.title)}"
    yield dotted(view.dateline)
    if not view.title_is_whole:
        yield f"**{label('full_topic')}:** {escape(briefing.topic)}"
    if briefing.focus:
        yield f"**{label('focus')}:** {escape(briefing.focus)}"
    yield dotted(f"{name}: {strong(value)}" for name, value in view.key_figures)
    for kind, reasons in view.notices:
        title, meaning = label(f"notice_{kind}"), label(f"notice_{kind}_means")
        yield quoted([f"**{title}:** {meaning}", bullets(map(escape, reasons))])


def _changes(view: View) -> Iterator[str]:
    if not view.changes_title:
        return
    yield f"## {view.changes_title}"
    yield " ".join(view.changes_notes)
    for change in view.changes:
        yield f"**{view.label(f'change_{change.kind}')}:** {link(change.title, change.link)}"
        sides = {"before": change.before, "now": change.after}
        yield bullets(
            f"{view.label(side)}: {_marked(runs)}" for side, runs in sides.items() if runs
        )


def _marked(runs: list[Run]) -> str:
    return " ".join("".join(map(_run, runs)).split())


def _run(run: Run) -> str:
    opening, closing = run.text[0], run.text[-1]
    if run.differs:
        # Emphasis that starts or ends with punctuation needs a space outside it.
        return " " * (not opening.isalnum()) + strong(run.text) + " " * (not closing.isalnum())
    return " " * opening.isspace() + escape(run.text) + " " * closing.isspace()


def _block(view: View, block: Block) -> str:
    match block:
        case Paragraph():
            return _prose(view, block.statements)
        case Heading():
            return f"### {escape(brief(block.text))}"
        case Items(kind="steps"):
            return "\n".join(f"{n}. {_prose(view, item)}" for n, item in enumerate(block.items, 1))
        case Items():
            return bullets(_prose(view, item) for item in block.items)
        case Table():
            return _table(view, block)
        case Excerpt():
            return _excerpt(view, block)
        case Contrast():
            return _contrast(view, block)
        case Verdict():
            ruling = f"**{view.label('verdict')}: {view.label(f'ruling_{block.ruling}')}**"
            return quoted([ruling, _prose(view, block.statements)])
        case _:
            assert_never(block)


def _prose(view: View, ids: StatementIds) -> str:
    return " ".join(_statement(view, view.statements[key]) for key in ids)


def _statement(view: View, statement: Statement) -> str:
    text = escape(statement.text)
    if statement.check == "quoted":
        text = f"“{text}”"
    elif statement.check == "analysis":
        text = f"*{view.label('check_analysis')}:* {text}"
    working = "".join(f" ({escape(line)})" for line in statement.working)
    return text + working + _notes(view, statement)


def _notes(view: View, statement: Statement) -> str:
    return "".join(f"[^{citation.label}]" for citation in view.citations(statement))


def _attribution(view: View, statement: Statement) -> str:
    names = (
        dotted([escape(citation.reference.title), escape(citation.locator)])
        for citation in view.citations(statement)
    )
    return f"— {'; '.join(names)}{_notes(view, statement)}"


def _table(view: View, block: Table) -> str:
    columns, rows = view.grid(block)
    unknown = f"*{view.label('unknown')}*"
    return table(
        ["", *map(escape, columns)],
        ([strong(name), *(_prose(view, c) or unknown for c in cells)] for name, cells in rows),
    )


def _excerpt(view: View, block: Excerpt) -> str:
    statement = view.statements[block.statement]
    if block.kind == "code":
        return f"{code(statement.text)}\n\n{_attribution(view, statement)}"
    return quoted([escape(statement.text), _attribution(view, statement)])


def _contrast(view: View, block: Contrast) -> str:
    sides = [view.statements[key] for key in block.sides]
    both = table(
        [view.label("one_side"), view.label("other_side")],
        [[f"“{escape(s.text)}” {_attribution(view, s)}" for s in sides]],
    )
    return f"{_prose(view, block.statements)}\n\n{both}".lstrip()


def _footnote(citation: Citation) -> str:
    source = citation.reference
    facts = map(escape, [citation.locator, *source.facts])
    origin = dotted([link(source.title, citation.link), *facts])
    # The full stop keeps a renderer without footnotes from reading this as a link's definition.
    return f"[^{citation.label}]: “{escape(citation.quote)}” — {origin}."
