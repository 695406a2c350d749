"""Plain text."""

import re
from collections.abc import Iterator
from itertools import groupby

from briefwire.documents.builder import PageBuilder, Roles
from briefwire.documents.lines import code_lines, visible
from briefwire.documents.tables.cells import Row
from briefwire.documents.tables.writer import TableWriter
from briefwire.documents.wrapping import ITEM, Wrapping, is_ended
from briefwire.schemas.page import CELL_SEPARATOR, Page, Segment, SegmentKind

_FENCE = re.compile(r"\n *```.*")
_RULE = re.compile(r"[-=_*~+|: ]*[-=_*~]{3}[-=_*~+|: ]*")
_CELL_BREAK = re.compile(r" *\t *| {3,}| *\| *")
_LINE = re.compile(r".+")
_LONGEST_HEADING = 80


def text_to_page(text: str) -> Page:
    add_text(page := PageBuilder(), text)
    return page.build()


def add_text(page: PageBuilder, text: str) -> None:
    parts = _FENCE.split(f"\n{visible(text)}")  # Prose and code, in turn.
    prose = [[line.rstrip() for line in part.splitlines()] for part in parts[::2]]
    wrapping = Wrapping([line for part in prose for line in part])
    for index, part in enumerate(parts):
        if index % 2:
            page.add_code(code_lines(part))
            continue
        blocks = (block for block in wrapping.rejoin(prose[index // 2]) if not _is_rule(block))
        for width, group in groupby(blocks, lambda block: len(_cells(block))):
            # Only rows that have all their cells show which column each is in.
            if len(alike := list(group)) > 1 and width > 1:
                TableWriter(page).write(Row.of(_cells(block)) for block in alike)
                continue
            for block in alike:
                line = CELL_SEPARATOR.join(filter(None, _cells(block)))
                page.add(_kind(line), line)


def segments_of(page: Page) -> tuple[Segment, ...]:
    """The page's own, or for one that has none, as from a plug-in, what its lines look like."""
    return page.segments or tuple(_guessed(page.text))


def _guessed(text: str) -> Iterator[Segment]:
    roles = Roles()
    for line in _LINE.finditer(text):
        kind = roles.of(_kind(line[0]), line[0])
        yield Segment(kind, *line.span(), level=int(kind in ("heading", "item")))


def _kind(line: str) -> SegmentKind:
    if CELL_SEPARATOR in line:
        return "table"
    if ITEM.match(line):
        return "heading" if line.startswith("#") else "item"
    is_bare = len(line) <= _LONGEST_HEADING and not is_ended(line) and not re.search(": |,$", line)
    has_figure = any(map(str.isdigit, line.lstrip("0123456789. ")))
    return "heading" if is_bare and not has_figure and not line[:1].islower() else "paragraph"


def _is_rule(block: str) -> bool:
    return len(block) < 500 and bool(_RULE.fullmatch(block))


def _cells(block: str) -> list[str]:
    """A marker that is set off from its item is no cell, and nor is a sentence from the next."""
    block = block.strip(" ").removeprefix("|").removesuffix("|")
    line = block if "|" in block or "\t" in block.strip() else block.strip()
    # Most lines are prose, on which the pattern is slow.
    cells = _CELL_BREAK.split(line) if "|" in line or "\t" in line or "   " in line else [line]
    if len(cells) == 2 and (ITEM.fullmatch(f"{cells[0]} ") or cells[0].endswith(".")):
        cells = [" ".join(cells)]
    return [" ".join(cell.split()) for cell in cells]
