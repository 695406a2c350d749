"""From anydoc's model of a restyled document to a page's blocks."""

from collections.abc import Iterable, Iterator

import anydoc

from briefwire.documents.builder import PageBuilder
from briefwire.documents.equations import from_latex
from briefwire.documents.inline import Run, line_of
from briefwire.documents.kinds import ENCRYPTED
from briefwire.documents.lines import code_lines, is_page_number
from briefwire.documents.numbering import item_number
from briefwire.documents.symbols import TICKED, UNTICKED, without_private_symbols
from briefwire.documents.tables.cells import MAX_CELL_CHARACTERS, Cell, Row
from briefwire.documents.tables.writer import TableWriter
from briefwire.errors import Unreadable
from briefwire.schemas.page import SegmentKind

PLACE, MARGIN = "\U0010fff0", "\U0010fff1"
"""Restyling begins a paragraph with one, to say that it names a slide or is a page's header."""

_NUMBER_STYLES = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}
_LONGEST_HEADING = 100


def add_document(page: PageBuilder, data: bytes, format: anydoc.Format) -> None:
    try:
        document = anydoc.to_document(data, format)
    except anydoc.EncryptedError:
        raise Unreadable(ENCRYPTED) from None
    except anydoc.ResourceLimitError as error:
        raise Unreadable(f"it is too large or too deeply nested ({error.limit})") from None
    except anydoc.ConvertError:
        raise Unreadable(f"the {format.upper()} file is corrupt") from None
    _Writer(page, document).write()


class _Writer:
    def __init__(self, page: PageBuilder, document: anydoc.Document) -> None:
        self._page = page
        self._document = document
        self._notes: dict[str, int] = {}
        self._margins: set[str] = set()

    def write(self) -> None:
        self._blocks(self._document.blocks)
        notes = {note.id: note for note in self._document.notes}
        for id, number in list(self._notes.items()):
            if id in notes and (text := self._text(notes[id].blocks)):
                self._page.add("footnote", f"[{number}] {text}")

    def _blocks(self, blocks: Iterable[anydoc.Block], depth: int = 0, number: str = "") -> None:
        for block in blocks:
            if block.list:
                for marker, item in _numbered(block.list):
                    self._blocks(item.blocks, depth + 1, marker)
            elif block.table:
                self._table(block.table)
            elif block.blocks:
                self._blocks(block.blocks, depth)
            elif block.kind == "code_block":
                self._page.add_code(code_lines(block.text or ""))
            else:
                for line in self._lines(block):
                    self._line(block, f"{number} {line}".lstrip(), depth)
                    number = ""

    def _line(self, block: anydoc.Block, line: str, depth: int) -> None:
        if line.startswith(PLACE):
            self._page.begin(line[1:])
        elif MARGIN in line:
            line = " ".join(line.replace(MARGIN, " ").split())
            if line not in self._margins and not is_page_number(line):
                self._margins.add(line)
                self._page.add("margin", line)
        elif block.level:
            self._page.add("heading", line, block.level)
        elif not depth and len(line) < _LONGEST_HEADING and line[-1] != "." and _is_bold([block]):
            self._page.add("heading", line, 6)
        else:
            kind: SegmentKind = "item" if depth else "paragraph"
            self._page.add(kind, line, depth)

    def _table(self, table: anydoc.Table) -> None:
        slots = [[slot.cell for slot in row] for row in table.grid]
        cells = [cell for row in slots for cell in row if cell]
        holds_table = any(block.table for cell in cells for block in cell.blocks)
        rows = [] if holds_table else self._rows(slots)
        longest = max((len(cell.text) for row in rows for cell in row.cells), default=0)
        is_boxed_text = all(len(row.cells) < 2 for row in rows)
        if is_boxed_text or (longest > MAX_CELL_CHARACTERS and len(rows) < 3):
            for cell in cells:
                self._blocks(cell.blocks)
        else:
            TableWriter(self._page).write(rows)

    def _rows(self, slots: list[list[anydoc.Cell | None]]) -> list[Row]:
        rows = [Row([]) for _ in slots]
        for top, row in enumerate(slots):
            for first, cell in enumerate(row):
                if cell and (text := self._text(cell.blocks)):
                    placed = Cell(text, first, first + cell.col_span - 1, _is_bold(cell.blocks))
                    for covered in rows[top : top + cell.row_span]:
                        covered.cells.append(placed)
        for placed_row in rows:
            placed_row.cells.sort(key=lambda cell: cell.first)
        return rows

    def _text(self, blocks: Iterable[anydoc.Block]) -> str:
        """As one line. Paragraphs that end in figures are kept apart."""
        text = ""
        for block in blocks:
            if block.list:
                items = ((marker, self._text(i.blocks)) for marker, i in _numbered(block.list))
                lines = ["; ".join(f"{marker} {item}".strip() for marker, item in items if item)]
            else:
                lines = [self._text(block.blocks)] if block.blocks else self._lines(block)
            for line in filter(None, lines):
                text += f"; {line}" if text[-1:].isdigit() and line[0].isdigit() else f" {line}"
        return text.strip()

    def _lines(self, block: anydoc.Block) -> list[str]:
        if block.text:
            return [line_of([Run(from_latex(block.text) if block.kind == "math" else block.text)])]
        lines: list[list[Run]] = [[]]
        for inline in _flat(block.content or ()):
            if inline.kind == "line_break":
                lines.append([])
            else:
                lines[-1].append(self._run(inline))
        return [line for runs in lines if (line := line_of(runs))]

    def _run(self, inline: anydoc.Inline) -> Run:
        text = without_private_symbols(inline.text or "")
        if inline.style and inline.style.strike:
            self._page.withhold(text)
            return Run(" " if text[:1].isspace() or text[-1:].isspace() else "")
        if inline.kind == "math":
            return Run(from_latex(text))
        if inline.kind == "checkbox":
            return Run(f"{TICKED if inline.checked else UNTICKED} ")
        if inline.note_id:
            return Run(f"[{self._notes.setdefault(inline.note_id, len(self._notes) + 1)}]")
        return Run(text, "raised" if inline.style and inline.style.italic else "level")


def _numbered(items: anydoc.List) -> Iterator[tuple[str, anydoc.ListItem]]:
    style = _NUMBER_STYLES.get(items.marker, "1")
    for number, item in enumerate(items.items, items.start):
        is_bullet = items.marker == "bullet"
        yield "" if is_bullet else item.marker_label or item_number(number, style), item


def _flat(inlines: Iterable[anydoc.Inline]) -> Iterator[anydoc.Inline]:
    for inline in inlines:
        yield from _flat(inline.content or ()) if inline.kind == "link" else (inline,)


def _is_bold(blocks: Iterable[anydoc.Block]) -> bool:
    inlines = (inline for block in blocks for inline in _flat(block.content or ()))
    styles = [inline.style for inline in inlines if (inline.text or "").strip()]
    return bool(styles) and all(style and style.bold for style in styles)
