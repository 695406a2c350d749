"""One sheet, which may hold titles, notes and several tables."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from briefwire.documents.builder import PageBuilder
from briefwire.documents.lines import clean_line
from briefwire.documents.tables.cells import Cell, Row, is_figure, names_period
from briefwire.documents.tables.writer import TableWriter
from briefwire.documents.worker import WORKER

HIDDEN = "the sheet is hidden"
SOME_HIDDEN = "some rows or columns are hidden"


class Merge(NamedTuple):
    """Rows count from 1 and columns from 0. Both ends are included."""

    top: int
    bottom: int
    first: int
    last: int


def add_sheet(page: PageBuilder, name: str, rows: Iterable[Row], merges: Iterable[Merge]) -> None:
    page.begin(name := clean_line(name))
    filled = _merged((row for row in WORKER.with_progress(rows) if row.cells), merges)
    for number, (_, table) in enumerate(groupby(_with_table_numbers(filled), lambda pair: pair[0])):
        if not number:
            page.add("heading", name, 2)
        for part in _side_by_side([row for _, row in table]):
            TableWriter(page).write(part)


def _merged(rows: Iterable[Row], merges: Iterable[Merge]) -> Iterator[Row]:
    """A merged cell takes its columns, and stands in each of its rows."""
    by_corner = {(merge.top, merge.first): merge for merge in merges}
    reaching: list[tuple[int, Cell]] = []
    for row in rows:
        reaching = [(bottom, cell) for bottom, cell in reaching if bottom >= row.number]
        cells = [cell for _, cell in reaching]
        for cell in row.cells:
            if merge := by_corner.get((row.number, cell.first)):
                reaching.append((merge.bottom, cell := cell._replace(last=merge.last)))
            elif any(other.first <= cell.first <= other.last for _, other in reaching):
                continue
            cells.append(cell)
        row.cells = sorted(cells, key=lambda cell: cell.first)
        yield row


def _with_table_numbers(rows: Iterable[Row]) -> Iterator[tuple[int, Row]]:
    """Empty rows end a table only if a header follows them, or rows in other columns do."""
    table, last, lone = 0, None, list[Row]()
    columns, figures, after_gap = set[int](), set[int](), False
    for row in rows:
        after_gap |= last is not None and row.number > last + 1
        last = row.number
        if len(row.cells) == 1 and after_gap:
            lone.append(row)  # A section of this table, or the title of the next.
            continue
        if after_gap and columns and _begins_table(row, columns, figures):
            table, columns, figures = table + 1, set(), set()
        yield from ((table, one) for one in (*lone, row))
        lone, after_gap = [], False
        if len(row.cells) > 1:
            columns.update(cell.first for cell in row.cells)
            figures.update(
                c.first for c in row.cells if c.first not in figures and is_figure(c.text)
            )
    yield from ((table + 1, one) for one in lone)


def _begins_table(row: Row, columns: set[int], figures: set[int]) -> bool:
    if any(cell.first not in columns for cell in row.cells):
        return True
    if any(is_figure(cell.text) for cell in row.cells):
        return False
    is_set_off = all(cell.bold or names_period(cell.text) for cell in row.cells)
    return is_set_off or any(cell.first in figures for cell in row.cells)


def _side_by_side(rows: list[Row]) -> list[list[Row]]:
    """An empty column parts two tables if each side has labels and figures of its own."""
    cells = [cell for row in rows if len(row.cells) > 1 for cell in row.cells]
    used = {column for cell in cells for column in range(cell.first, cell.last + 1)}
    starts = sorted(column for column in used if column - 1 not in used)
    edges = []
    for start in starts[1:]:
        labels = [cell.text for cell in cells if cell.first == start]
        has_labels = sum(map(is_figure, labels)) * 2 < len(labels)
        if has_labels and start + 1 in used and starts[0] + 1 in used:
            edges.append(start)
    if not edges:
        return [rows]
    return [
        [Row([c for c in row.cells if left <= c.first < right], number=row.number) for row in rows]
        for left, right in zip([0, *edges], [*edges, 2**31], strict=True)
    ]
