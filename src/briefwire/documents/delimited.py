"""CSV and TSV, as spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from briefwire.documents.builder import PageBuilder
from briefwire.documents.lines import clean_line
from briefwire.documents.tables.cells import Row
from briefwire.documents.tables.writer import TableWriter
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page

_DELIMITERS = "\t;|,"  # The comma loses ties, since decimals and prose hold commas too.
_SAMPLE_ROWS = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")


def csv_to_page(text: str) -> Page:
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    page = PageBuilder()
    try:
        delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda one: _widths(text, one)[1])
        TableWriter(page).write(_rows(text, delimiter))
    except (csv.Error, ValueError) as error:
        raise Unreadable(f"it is not valid CSV ({error})") from None
    return page.build()


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    width, _ = _widths(text, delimiter)
    for fields in _records(text, delimiter):
        row = Row.of(map(clean_line, fields))
        # A separator that was not quoted has moved the cells after it.
        row.is_placed = not any(map(str.strip, fields[width:]))
        yield row


def _records(text: str, delimiter: str) -> Iterator[list[str]]:
    lines = (line[0] for line in _LINE.finditer(text))
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _widths(text: str, delimiter: str) -> tuple[int, int]:
    """How many cells the table has in a row, and how many rows this delimiter cuts alike."""
    records = islice(_records(text[: csv.field_size_limit()], delimiter), _SAMPLE_ROWS)
    widths = [len(fields) for fields in records if len(fields) > 1 and any(fields)]
    if not widths:
        return 1, 0
    usual, count = Counter(widths).most_common(1)[0]
    return max(usual, widths[0]), count
