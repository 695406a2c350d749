"""CSV and TSV, as spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from briefwire.documents.lines import clean_line, page_of
from briefwire.documents.tables import row_line, table_lines
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page

_DELIMITERS = "\t;|,"  # The comma loses ties, since decimals and prose hold commas too.
_SAMPLE_ROWS = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_FIGURE = re.compile(r"[-+(]?[$€£]?\d[\d.,/ -]*%?\)?")
_YEAR = re.compile(r"(19|20)\d\d([-/]\d\d?){0,2}")


def csv_to_page(text: str) -> Page:
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    try:
        rows = _rows(text, hint[1] if hint else max(_DELIMITERS, key=lambda d: _fit(text, d)))
    except (csv.Error, ValueError) as error:
        raise Unreadable(f"it is not valid CSV ({error})") from None
    if not rows:
        return page_of([])
    start = _first_table_row(rows)
    table = table_lines(rows[start:], header_rows=int(_is_header(rows[start])))
    return page_of([*map(row_line, rows[:start]), *table])


def _rows(text: str, delimiter: str, limit: int | None = None) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = ([clean_line(cell) for cell in row] for row in islice(reader, limit))
    return [row for row in rows if any(row)]


def _fit(text: str, delimiter: str) -> int:
    """How many rows this delimiter cuts into the same number of cells."""
    rows = _rows(text[: csv.field_size_limit()], delimiter, _SAMPLE_ROWS)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _first_table_row(rows: list[list[str]]) -> int:
    """Titles and notes above the header fill fewer cells than the table's rows do."""
    filled = [sum(map(bool, row)) for row in rows[:_SAMPLE_ROWS]]
    usual = sorted(filled)[len(filled) * 3 // 4]
    for index, count in enumerate(filled):
        has_blank_corner = not rows[index][0] and count == usual - 1
        if count >= max(min(usual, 2), 0.7 * usual) or has_blank_corner:
            return index
    return 0


def _is_header(row: list[str]) -> bool:
    """A header holds no figures, other than years and months."""
    return not any(_FIGURE.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in row)
