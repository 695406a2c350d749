"""OpenDocument spreadsheets, which store each value as it is shown."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from briefwire.documents.builder import PageBuilder
from briefwire.documents.elements import attribute, local_name
from briefwire.documents.inline import Run, line_of
from briefwire.documents.lines import stated_title
from briefwire.documents.package import Package
from briefwire.documents.sheets.sheet import HIDDEN, SOME_HIDDEN, Merge, add_sheet
from briefwire.documents.symbols import as_drawn
from briefwire.documents.tables.cells import Cell, Row
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page

MAX_CELLS = 5_000_000
"""One stored cell may say that it is repeated millions of times."""

Style = dict[str, str]


def ods_to_page(package: Package) -> Page:
    page, content = PageBuilder(), package.part("content.xml")
    reader = _Reader(page, _styles(package.part("styles.xml"), content))
    for table in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        reader.add(table)
    title, author = package.about()
    return page.build(title=stated_title(title), author=author)


def _styles(*roots: Element) -> dict[str, Style]:
    styles: dict[str, Style] = {}
    for style in (style for root in roots for style in root.iter("{*}style")):
        own = {str(k).rpartition("}")[2]: str(v) for part in style for k, v in part.items()}
        styles[attribute(style, "name")] = (
            styles.get(attribute(style, "parent-style-name"), {}) | own
        )
    return styles


class _Reader:
    def __init__(self, page: PageBuilder, styles: dict[str, Style]) -> None:
        self._page = page
        self._styles = styles
        self._cells = 0

    def add(self, table: Element) -> None:
        name = attribute(table, "name")
        if self._style(table).get("display") == "false":
            self._page.leave_out(name, HIDDEN)
            return
        columns = [c for c in table.iter("{*}table-column") for _ in range(_count(c, "columns"))]
        rows, merges, number = list[Row](), list[Merge](), 1
        for stored in table.iter("{*}table-row"):
            cells = [] if _is_hidden(stored) else list(self._row(stored, columns))
            repeats = _count(stored, "rows")
            self._cells += repeats * len(cells)
            if self._cells > MAX_CELLS:
                raise Unreadable(f"it has more than {MAX_CELLS:,} cells")
            if cells:
                rows += (Row([c for c, _ in cells], number=number + n) for n in range(repeats))
                merges += (
                    Merge(number, number + n - 1, c.first, c.last) for c, n in cells if n > 1
                )
            number += repeats
        add_sheet(self._page, name, rows, merges)
        if any(map(_is_hidden, table.iter("{*}table-row", "{*}table-column"))):
            self._page.leave_out(name, SOME_HIDDEN)

    def _row(self, row: Element, columns: list[Element]) -> Iterator[tuple[Cell, int]]:
        """Each cell, and how many rows it spans."""
        first = 0
        for cell in row:
            repeats = _count(cell, "columns")
            if len(cell) and local_name(cell) == "table-cell":
                default = attribute(
                    columns[first] if first < len(columns) else None, "default-cell-style-name"
                )
                style = self._style(cell) or self._styles.get(default, {})
                text = " ".join(
                    line_of(self._runs(p, style)) for p in cell.iterfind("{*}p")
                ).strip()
                width, height = (_count(cell, side, "spanned") for side in ("columns", "rows"))
                for at in range(first, first + repeats) if text else ():
                    if not any(map(_is_hidden, columns[at : at + 1])):
                        is_bold = style.get("font-weight") == "bold"
                        yield Cell(text, at, at + width - 1, is_bold), height
            first += repeats

    def _runs(self, element: Element, style: Style) -> Iterator[Run]:
        style = style | self._style(element)
        is_space = local_name(element) in ("s", "tab", "line-break")
        yield self._run(" " if is_space else element.text, style)
        for child in element:
            yield from self._runs(child, style)
            yield self._run(child.tail, style)

    def _run(self, text: str | None, style: Style) -> Run:
        if style.get("text-line-through-style", "none") != "none":
            self._page.withhold(text or "")
            return Run("")
        is_raised = style.get("text-position", "0").startswith(("super", *"123456789"))
        return Run(
            as_drawn(text or "", style.get("font-name", "")), "raised" if is_raised else "level"
        )

    def _style(self, element: Element) -> Style:
        return self._styles.get(attribute(element, "style-name"), {})


def _count(element: Element, side: str, how: str = "repeated") -> int:
    most = 2**14 if side == "columns" else 2**24
    return min(int(attribute(element, f"number-{side}-{how}") or 1), most)


def _is_hidden(element: Element) -> bool:
    return attribute(element, "visibility") in ("collapse", "filter")
