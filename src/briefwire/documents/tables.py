"""Tables as lines, each of which makes sense when it is quoted alone."""

from collections.abc import Sequence
from itertools import zip_longest

SEPARATOR = " | "

Row = Sequence[str]


def column_names(header: Sequence[Row]) -> list[str]:
    """One name a column, from a header of any number of rows."""
    columns = zip_longest(*header, fillvalue="")
    return [" ".join(dict.fromkeys(filter(None, column))) for column in columns]


def row_line(row: Row, names: Row = ()) -> str:
    """Such as "Model: A | Price: 12"."""
    cells = zip_longest(names, row, fillvalue="")
    return SEPARATOR.join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)


def table_lines(rows: Sequence[Row], header_rows: int) -> list[str]:
    """A line for each row. The header rides on every line, so it has no line to itself."""
    if header_rows >= len(rows) or max(map(len, rows)) == 1:
        header_rows = 0
    names = column_names(rows[:header_rows])
    return [row_line(row, names) for row in rows[header_rows:]]
