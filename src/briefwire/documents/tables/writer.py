"""Writes a table as lines, each of which makes sense when it is quoted alone:

Current assets – Inventories | 2024: 1,559.3 | 2023: 1,642.2 | (in millions)
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from briefwire.documents.builder import PageBuilder
from briefwire.documents.tables.cells import (
    Cell,
    Row,
    is_figure,
    is_ratio,
    names_period,
    with_signs_joined,
)
from briefwire.documents.tables.header import (
    MOST_ROWS,
    Header,
    count_header_rows,
    header_of,
    is_dated,
    with_groups_spread,
)
from briefwire.documents.tables.scale import LONGEST_CAPTION, scale_above, split_scale
from briefwire.documents.worker import WORKER
from briefwire.schemas.page import CELL_SEPARATOR, Corner, Segment, SegmentKind
from briefwire.text.phrases import column_letters

_BAR = re.compile(r"(?<!\S)\|(?!\S)")
_NAMED_TOTAL = re.compile(r"total |net cash .* activities", re.IGNORECASE)
_NOT_SCALED = re.compile(
    r"(?<![\d ]) ?%|^%|percent|\bratio\b|\bper (\w+ )?share|\bnumber of\b|^days\b|\bturns\b"
    r"|\((number|no\.|headcount|count|FTEs?|units|tonnes|days|years|[kMG]?Wh?|kg|km)\)",
    re.IGNORECASE,
)
_SAMPLE_ROWS = 30
_SHORT_SECTION = 50
_FREE_NAME_CHARACTERS = 2**21
_NAMES_PER_CHARACTER = 3
"""Past the free ones. Long names on many rows would make a small file a huge text."""


class TableWriter:
    """Rows are written as they come, so a table takes no more memory than its text."""

    def __init__(self, page: PageBuilder, *, finds_header: bool = True) -> None:
        """Without `finds_header`, the header is only the rows that are marked so."""
        self._page = page
        self._finds_header = finds_header
        self._left = self._right = 0
        self._header_rows: list[Row] = []
        self._header = Header()
        self._corner_is_caption = False
        """Placed by eye, the first column's name may head only its first section, or nothing."""
        self._above = Row([])
        self._scale = ""
        self._period = ""
        """That of the rows under a section that only says when."""
        self._context: list[tuple[int, int]] = []
        self._sections: list[tuple[Row, tuple[int, int]]] = []
        self._repeated: set[str] = set()
        """Labels that several rows have, so that only their sections tell them apart."""
        self._in_section: set[str] = set()
        self._open: Segment | None = None
        self._end = self._next_number = 0
        self._names: dict[str, None] = {}
        self._name_allowance = _FREE_NAME_CHARACTERS

    def write(self, given: Iterable[Row]) -> None:
        rows = _cleaned(given)
        if not (sample := list(islice(rows, _SAMPLE_ROWS))):
            return
        self._left = min(row.cells[0].first for row in sample) if self._finds_header else 0
        self._right = max(cell.last for row in sample for cell in row.cells)
        if max(len(row.cells) for row in sample) == 1 and not any(r.is_header for r in sample):
            for row in chain(sample, rows):
                self._page.add("paragraph", _plain(row), corner=_corner(row))
            return
        titles = self._count_titles(sample)
        for row in sample[:titles]:
            self._page.add("caption", _plain(row), corner=_corner(row))
        self._take_lead_in()
        body = sample[titles:]
        labelled = [row for row in body if not row.is_header and row.cells[0].first == self._left]
        labels = Counter(row.cells[0].text for row in labelled if len(row.cells) > 1)
        self._repeated = {label for label, count in labels.items() if count > 1}
        has_sections = any(map(self._is_section, labelled[:-1]))
        self._corner_is_caption = not self._finds_header and (has_sections or not labelled)
        count = count_header_rows(body) if self._finds_header else 0
        if count:
            self._set_header(body[:count])
        self._write_body(chain(body[count:], rows))

    def write_more(self, given: Iterable[Row]) -> None:
        """Further rows under the same title, scale and header, as on the table's next page."""
        self._write_body(_cleaned(given))

    def _write_body(self, rows: Iterable[Row]) -> None:
        pending: list[Row] = []
        for row in WORKER.with_progress(rows):
            if row.is_header or self._is_new_header(row):
                pending.append(row)
                continue
            if pending:
                self._set_header(self._with_kept_tiers(pending))
                pending = []
            self._write_row(row)
            self._above = row if len(row.cells) > 1 else self._above
        self._header = Header() if pending else self._header
        for row in pending:
            self._write_row(row)
        self._close()

    def _count_titles(self, rows: Sequence[Row]) -> int:
        """Titles and notes above the header fill fewer cells than the table's rows do."""
        usual = sorted(len(row.cells) for row in rows)[len(rows) * 3 // 4]
        for at, row in enumerate(rows):
            first = row.cells[0]
            if len(row.cells) == 1:
                heads_some = first.first > self._left and (
                    row.is_header or first.last > first.first or usual == 2
                )
                if heads_some or (row.is_header and not self._finds_header):
                    return at
            elif not (self._finds_header and _is_note(row, rows[at + 1 :], usual, self._left)):
                return at
        return 0

    def _take_lead_in(self) -> None:
        blocks = list(self._page.lead_in)
        self._scale, stated = scale_above(blocks)
        titles = []
        for block in reversed(blocks):
            is_short = len(block.text) <= LONGEST_CAPTION and block.text[-1] != "."
            leads_in = block is stated or block.text.endswith(":")
            if not (is_short or leads_in or block.kind in ("heading", "caption")):
                break
            titles.append(block.span)
        self._context = titles[::-1]

    def _is_new_header(self, row: Row) -> bool:
        """Words over the last row's figures. If it may be a row, no more columns are named."""
        values = [cell for cell in row.cells if cell.first > self._left]
        has_amounts = any(is_figure(cell.text) or is_ratio(cell.text) for cell in values)
        if has_amounts or not (values and self._header.names):
            return False
        scale, rest = split_scale(row.cells[0].text)
        if scale and not rest and any(names_period(cell.text) for cell in values):
            return True  # No row of data is labelled "(in millions)".
        figures = {cell.first for cell in self._above.cells if is_figure(cell.text)}
        texts = [cell.text for cell in values]
        if not figures.issuperset(cell.first for cell in values) or len(set(texts)) < len(texts):
            return False
        label = row.cells[0].text if len(values) < len(row.cells) else ""
        are_periods = all(map(names_period, texts))
        is_corner = not label or label == self._header.names.get(self._left) or is_dated(label)
        if (
            self._finds_header
            and (are_periods or len(values) > 1)
            and (is_corner or all(c.bold for c in values))
        ):
            return True
        has_digits = all(any(map(str.isdigit, text)) and not text.isdecimal() for text in texts)
        if has_digits and len(values) == len(figures - {self._left}):
            self._close()
            self._header = Header()
        return False

    def _with_kept_tiers(self, rows: list[Row]) -> list[Row]:
        """A lone name across the columns takes the place of the one that stood there."""
        if len(rows) == 1 and len(rows[0].cells) == 1 and self._header_rows:
            is_period = names_period(rows[0].cells[0].text)
            kept = [
                Row(
                    [cell for cell in row.cells if not is_dated(cell.text)], is_placed=row.is_placed
                )
                for row in self._header_rows
            ]
            has_period = any(names_period(cell.text) for row in kept for cell in row.cells)
            return [*rows, *kept] if is_period and not has_period else rows
        return rows

    def _set_header(self, rows: list[Row]) -> None:
        self._close()
        if self._header_rows and not _is_same_table(self._header_rows, rows):
            self._scale = ""
        self._header_rows, self._sections, self._period = rows, [], ""
        spread = with_groups_spread(rows) if self._finds_header else rows
        is_sure = len(rows) <= 2 * MOST_ROWS and all(row.is_placed for row in rows)
        self._header = header_of(spread or rows[-1:], self._left, self._right)
        self._scale = self._header.scale or self._scale
        is_whole = spread and is_sure and self._header.is_whole
        lines = self._header.captions if is_whole else list(map(_plain, rows))
        if self._corner_is_caption and is_whole:
            lines = [*lines, self._header.names.pop(self._left, "")]
        if not is_sure:
            self._header.names = {}
        self._context += (self._page.add("caption", line) for line in lines if line)
        del self._context[: -2 * MOST_ROWS]

    def _write_row(self, row: Row) -> None:
        label, *values = row.cells
        if label.first == self._left:
            self._leave_sections(row)
            if self._is_section(row):
                self._begin_section(row)
                return
            if section := self._section_of(label.text):
                label = label._replace(text=f"{section} – {label.text}")
        self._write_line(row, self._line([label, *values], row.is_placed))
        if self._sections and label.text.lower() == f"total {self._section_name.lower()}":
            self._close()  # What follows a section's total is no part of it, however indented.
            self._sections.pop()

    @property
    def _section_name(self) -> str:
        return self._sections[-1][0].cells[0].text.rstrip(":： ")

    def _section_of(self, label: str) -> str:
        if _NAMED_TOTAL.match(label):
            return ""  # It may be of several sections, however it is indented.
        if not self._sections:
            return "" if label.lower() == "total" else self._period
        section = self._section_name
        # A long section is repeated only where the label alone says little, as "Basic" does.
        longest = LONGEST_CAPTION if label.count(" ") < 2 else _SHORT_SECTION
        return section if len(section) <= longest else ""

    def _is_section(self, row: Row) -> bool:
        first = row.cells[0]
        return len(row.cells) == 1 and first.first == self._left and not is_figure(first.text)

    def _leave_sections(self, row: Row) -> None:
        """Indents show how far a section reaches, and so do labels that each section has once."""
        label = row.cells[0].text
        is_one_of_each = label in self._repeated and label not in self._in_section
        if is_one_of_each:
            self._in_section.add(label)
        while self._sections and row.indent <= (indent := self._sections[-1][0].indent):
            if is_one_of_each and row.indent == indent:
                return
            self._close()
            self._sections.pop()

    def _begin_section(self, row: Row) -> None:
        self._close()
        text = row.cells[0].text
        scale, rest = split_scale(text)
        kind: SegmentKind = "caption" if len(text) <= LONGEST_CAPTION else "paragraph"
        span = self._page.add(kind, text, corner=_corner(row))
        if scale:
            # "Shares (in thousands)" is for some rows, and nothing says for how many.
            self._scale = "" if rest else scale
        if names_period(text):
            self._period = rest.rstrip(":") if is_dated(rest) else ""
        self._sections.append((row, span))
        self._in_section.clear()

    def _line(self, cells: Sequence[Cell], is_placed: bool) -> str:
        if self._name_allowance < 0:
            self._shorten_names()
        parts = []
        for cell in cells:
            name = self._header.name_of(cell) if is_placed else ""
            if name and name != cell.text:
                self._names[name] = None
                self._name_allowance += _NAMES_PER_CHARACTER * (len(cell.text) + 1) - len(name)
                parts.append(f"{name}: {cell.text}")
            else:
                parts.append(cell.text)
        if self._scale and self._takes_scale(cells):
            parts.append(f"({self._scale})")
        return CELL_SEPARATOR.join(parts)

    def _takes_scale(self, cells: Sequence[Cell]) -> bool:
        """Not a row of percentages, counts or amounts per share, or one with its own scale."""
        label = cells[0].text
        is_excepted = _NOT_SCALED.search(label) and "except" not in self._scale.lower()
        has_amounts = any(is_figure(cell.text) and "%" not in cell.text for cell in cells)
        return has_amounts and not is_excepted and not split_scale(label)[0]

    def _shorten_names(self) -> None:
        """From here on, cells stand under their columns' letters, which a key explains once."""
        self._close()
        names = self._header.names
        letters = {at: column_letters(at) for at, name in names.items() if len(name) > 4}
        key = CELL_SEPARATOR.join(f"Column {letters[at]}: {names[at]}" for at in letters)
        self._context.append(self._page.add("caption", key))
        names.update(letters)
        self._name_allowance = 2**62

    def _write_line(self, row: Row, line: str) -> None:
        if self._open and row.number and row.number != self._next_number:
            names = self._names
            self._close()
            self._names = names
        start, self._end = self._page.write(line)
        self._next_number = row.number + 1
        if not self._open:
            context = (*self._context, *(span for _, span in self._sections))
            corner = (column_letters(self._left), row.number, column_letters(self._right))
            self._open = Segment(
                "table", start, start, context=context, corner=corner if row.number else None
            )

    def _close(self) -> None:
        if self._open:
            self._page.add_segment(replace(self._open, end=self._end, columns=tuple(self._names)))
        self._open, self._names = None, {}


def _cleaned(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        if row.cells:
            if any("|" in cell.text for cell in row.cells):
                row.cells = [cell._replace(text=_BAR.sub("¦", cell.text)) for cell in row.cells]
            if not row.is_header:
                row.cells = with_signs_joined(row.cells)
            yield row


def _is_same_table(header: Sequence[Row], later: Sequence[Row]) -> bool:
    """The later header differs at most in its periods, so the scale still holds."""
    known = {cell.text for row in header for cell in row.cells}
    return all(c.text in known or is_dated(c.text) for row in later for c in row.cells if c.first)


def _is_note(row: Row, below: Sequence[Row], usual: int, left: int) -> bool:
    """Such as "Exported on, 5 March", with the header still to come."""
    is_short = len(row.cells) < 0.7 * usual and row.cells[-1].last == left + len(row.cells) - 1
    is_plain = not row.is_header and all(cell.first == cell.last for cell in row.cells)
    return (
        is_short
        and is_plain
        and any(
            len(other.cells) >= usual - 1 and not any(is_figure(cell.text) for cell in other.cells)
            for other in below[:MOST_ROWS]
        )
    )


def _corner(row: Row) -> Corner | None:
    left, right = column_letters(row.cells[0].first), column_letters(row.cells[-1].last)
    return (left, row.number, right) if row.number else None


def _plain(row: Row) -> str:
    return CELL_SEPARATOR.join(cell.text for cell in row.cells)
