"""Reads quoted rows back into cells. A source's text has them as:

Inventories | 2024: 1,559.3 | 2023: 1,642.2 | (in millions)
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from briefwire.schemas.page import CELL_SEPARATOR

_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")
_MOST_COLUMNS = 4
_WIDEST = 110
"""Characters of names and values that fit side by side on a card."""
_NARROWEST = 30
"""Characters that fit across a phone, where the columns are of one width."""


class Cell(NamedTuple):
    start: int
    """Where it is in the source's text, which also tells it from every other cell."""
    column: str
    """Empty where the source's reader was unsure."""
    value: str


class Row(NamedTuple):
    label: str
    cells: tuple[Cell, ...]
    scale: str


@dataclass(frozen=True)
class Grid:
    """Rows under the same columns and scale."""

    columns: tuple[str, ...]
    scale: str
    rows: list[Row]

    @property
    def is_wide(self) -> bool:
        """Then it has one row, whose cells are set one below another."""
        return _is_wide(self.rows[0])


def grids_in(text: str, start: int, end: int) -> list[Grid]:
    """None unless `text[start:end]` is whole rows or cells. A cell brings its label and scale."""
    grids: list[Grid] = []
    at = text.rfind("\n", 0, start) + 1
    while at < end:
        line_end = len(text) if (found := text.find("\n", at)) < 0 else found
        if not (row := _row(text[at:line_end], at, start, end)):
            return []
        shape = tuple(cell.column for cell in row.cells), row.scale
        last = grids[-1] if grids else None
        if last and (last.columns, last.scale) == shape and not (last.is_wide or _is_wide(row)):
            last.rows.append(row)
        else:
            grids.append(Grid(*shape, [row]))
        at = line_end + 1
    return grids


def _row(line: str, at: int, start: int, end: int) -> Row | None:
    if CELL_SEPARATOR not in line:
        return None
    parts = dict(_parts(line, at))
    scale = parts.popitem()[1] if _ends_in_scale(list(parts.values())) else ""
    cells = [_cell(*part) for part in parts.items()]
    # "Less: depreciation" is a label, and "2024: 1,559.3" a cell of a row that has none.
    label = "" if cells[0].column and _is_figure(cells[0].value) else parts[cells.pop(0).start]
    if not any(cell.column or _is_figure(cell.value) for cell in cells):
        return None  # Such as a page's title, with its site's name after a bar.
    quoted = []
    for cell in cells:
        cell_end = cell.start + len(parts[cell.start].rstrip())
        if start <= cell_end - len(cell.value) and cell_end <= end:
            quoted.append(cell)
        elif start < cell_end and cell.start < end:
            return None
    return Row(label, tuple(quoted), scale) if quoted else None


def _parts(line: str, at: int) -> Iterator[tuple[int, str]]:
    for part in line.split(CELL_SEPARATOR):
        yield at, part
        at += len(part) + len(CELL_SEPARATOR)


def _ends_in_scale(parts: list[str]) -> bool:
    *others, last = parts
    is_aside = last.startswith("(") and last.endswith(")") and "): " not in last
    return is_aside and not _is_figure(last) and any(map(_DIGIT.search, others))


def _cell(start: int, text: str) -> Cell:
    text = text.rstrip()
    column, _, value = text.rpartition(": ")
    if column and not _is_figure(value):
        column, _, value = text.partition(": ")
    return Cell(start, column, value)


def _is_figure(text: str) -> bool:
    return bool(_DIGIT.search(text)) and not _LETTER.search(text)


def _is_wide(row: Row) -> bool:
    width = sum(len(cell.column) + len(cell.value) for cell in row.cells)
    longest = max(len(word) for cell in row.cells for word in (*cell.value.split(), ""))
    count = len(row.cells)
    return count > _MOST_COLUMNS or width > _WIDEST or count * longest > _NARROWEST
