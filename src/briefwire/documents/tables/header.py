"""Which rows of a table are its header, and what they call each column."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from briefwire.documents.tables.cells import Cell, Row, is_figure, names_period
from briefwire.documents.tables.scale import is_unit, split_scale

MOST_ROWS = 5
_LONGEST_NAME = 400
_DIGITS = re.compile(r"[-−+(]?\d[\d.,' ]*\)?")
_WORD = re.compile(r"[^\W\d]+")
_MONTH = re.compile(
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    "|nov(ember)?|dec(ember)?"
)
_OF_PERIODS = frozenset(
    {
        "as",
        "at",
        "of",
        "for",
        "the",
        "and",
        "ended",
        "ending",
        "fiscal",
        "financial",
        "fy",
        "q",
        "h",
    }
    | {"year", "years", "quarter", "month", "months", "weeks", "period", "half", "unaudited"}
    | {"first", "second", "third", "fourth", "three", "six", "nine", "twelve"}
)


@dataclass
class Header:
    names: dict[int, str] = field(default_factory=dict)
    scale: str = ""
    captions: list[str] = field(default_factory=list)
    """What it says of the whole table, and not of a column."""
    is_whole: bool = True
    """False if some of it names no column, since it is unsure which."""

    def name_of(self, cell: Cell) -> str:
        """A merged cell belongs to its columns together."""
        if cell.first == cell.last:
            return self.names.get(cell.first, "")
        covered = (self.names.get(column) for column in range(cell.first, cell.last + 1))
        return " / ".join(dict.fromkeys(filter(None, covered)))


def header_of(rows: Sequence[Row], left: int, right: int) -> Header:
    """`left` and `right` are the table's outer columns."""
    header, period = Header(), ""
    stacks: defaultdict[int, list[Cell]] = defaultdict(list)
    for cell in (cell for row in rows for cell in row.cells):
        if cell.last < cell.first:
            header.captions.append(cell.text)  # It stands over no column.
        is_corner = cell.last == left < right
        if is_corner or (cell.first <= left + 1 and cell.last >= right > left + 1):
            scale, rest = split_scale(cell.text)
            header.scale = scale or header.scale
            period = rest if is_corner and is_dated(rest) else period
            if scale or (is_corner and is_dated(rest)):
                header.captions.append(cell.text)
                cell = cell._replace(text="" if is_corner else rest)
        for column in range(cell.first, cell.last + 1) if cell.text else ():
            stacks[column].append(cell)
    for column, stack in stacks.items():
        name = " ".join(dict.fromkeys(c.text for c in stack if c.text not in "-–")).rstrip(":")
        takes_period = not names_period(name) if names_period(period) else name.isdecimal()
        header.names[column] = (
            f"{period} {name}".strip() if takes_period and column > left else name
        )
    # Two columns of one name have lost what tells them apart.
    owners = Counter(name for name, _ in {(n, stacks[at][-1]) for at, n in header.names.items()})
    if any(count > 1 for count in owners.values()):
        header.names = {at: name for at, name in header.names.items() if owners[name] == 1}
        header.is_whole = False
    header.captions = list(dict.fromkeys(header.captions))
    return header


def is_month(word: str) -> bool:
    return bool(_MONTH.fullmatch(word.lower().rstrip(".")))


def is_dated(text: str) -> bool:
    """It says when, and nothing else: "Year ended June 30, 2024", "As of December 31,"."""
    words = _WORD.findall(text.lower())
    says_when = names_period(text) or "ended" in words or any(map(is_month, words))
    return says_when and all(word in _OF_PERIODS or is_month(word) for word in words)


def count_header_rows(rows: Sequence[Row]) -> int:
    """Of a table's first rows. Where the format marks none, they are told by what they hold."""
    if len(rows) < 2:
        return 0
    count = next((at for at, row in enumerate(rows) if not row.is_header), len(rows) - 1)
    count = count or int(_opens_with_header(rows))
    while 0 < count < min(MOST_ROWS, len(rows) - 1) and _continues_header(rows, count):
        count += 1
    return count if rows[0].is_header or _covers(rows[:count], rows[count:]) else 0


def _covers(header: Sequence[Row], body: Sequence[Row]) -> bool:
    """The top of a form fills only a few of the columns under it."""
    named = {at for row in header for cell in row.cells for at in range(cell.first, cell.last + 1)}
    values = [cell for row in body for cell in row.cells[1:]]
    has_keys = sum(cell.text.endswith(":") for row in body for cell in row.cells) > len(body) / 3
    return sum(cell.first in named for cell in values) >= 0.5 * len(values) and not has_keys


def _opens_with_header(rows: Sequence[Row]) -> bool:
    first, body = rows[0].cells, rows[1:]
    left = min(row.cells[0].first for row in rows)
    if any(cell.text.endswith(":") or len(cell.text) > _LONGEST_NAME for cell in first):
        return False
    if all(cell.bold for cell in first) and not all(c.bold for row in body for c in row.cells):
        return len(first) > 1 or first[0].first > left
    if any(is_figure(cell.text) for cell in first) or _is_like_its_column(first, body):
        return False
    if max(len(row.cells) for row in rows) > 2 or first[0].first > left:
        return True
    return len(first) == 2 and _heads_one_kind(first[1], body)


def _is_like_its_column(cells: Sequence[Cell], body: Sequence[Row]) -> bool:
    """A year over more years is a value."""
    for cell in (cell for cell in cells if names_period(cell.text)):
        below = _column(body, cell)
        if below and all(
            names_period(text) and _shape(text) == _shape(cell.text) for text in below
        ):
            return True
    return False


def _heads_one_kind(cell: Cell, body: Sequence[Row]) -> bool:
    """A column holds one kind of thing. The values in a list of keys and values are of many."""
    shapes = Counter(_shape(text) for text in _column(body, cell))
    if not shapes or any(row.cells[0].bold for row in body):
        return False
    shape, count = shapes.most_common(1)[0]
    is_name = " " in cell.text and cell.text.istitle() and not names_period(cell.text)
    if is_name and not all(row.cells[0].text == row.cells[0].text.title() for row in body):
        return False
    return "0" in shape and count >= 0.8 * shapes.total()


def _continues_header(rows: Sequence[Row], at: int) -> bool:
    above, cells, body = rows[at - 1].cells, rows[at].cells, rows[at + 1 :]
    left = min(row.cells[0].first for row in rows)
    values = [cell for cell in cells if cell.first > left]
    if not values or any(is_figure(c.text) and not is_unit(c.text) for c in values):
        return False
    over_figures = [c for c in values if any(map(_is_amount, _column(body, c)))]
    if all(is_unit(cell.text) for cell in over_figures) and len(over_figures) * 2 > len(values):
        return True
    if _is_like_its_column(values, body):
        return False
    is_spanned = any(sum(a.first <= c.first <= a.last for c in values) > 1 for a in above)
    has_gaps = any(not any(a.first <= c.first <= a.last for a in above) for c in values)
    if is_spanned:
        stands_in_both = any(cell in above for cell in cells)
        return bool(over_figures or stands_in_both or cells[0].first > left)
    if rows[0].is_header:
        return False
    # Figures can look like years: "Founded | 1998 | 2005".
    has_two_labels = cells[0].first == left == above[0].first and cells[0] != above[0]
    is_under_periods = names_period(above[-1].text) and values[-1].text.isdecimal()
    if is_under_periods or (has_two_labels and not (cells[0].bold or has_gaps)):
        return False
    all_periods = all(names_period(cell.text) for cell in values)
    return len(over_figures) * 2 > len(values) and (has_gaps or all_periods)


def with_groups_spread(rows: Sequence[Row]) -> list[Row] | None:
    """CSV cannot merge cells: a group's name stands over its first column, and blanks follow.

    None if the names below show that the groups lie otherwise.
    """
    spread = list(rows)
    for at in reversed(range(len(rows) - 1)):
        groups, below = rows[at].cells, spread[at + 1].cells
        if any(cell.last > cell.first for cell in groups) or all(
            is_unit(cell.text) for cell in below[1:]
        ):
            continue
        names = [cell.text for cell in below]
        repeated = {name for name, count in Counter(names).items() if count > 1}
        ends = [cell.first - 1 for cell in groups[1:]] + [below[-1].last]
        cells = []
        for group, end in zip(groups, ends, strict=True):
            under = [cell for cell in below if group.first <= cell.first <= end]
            if repeated:
                under = [cell for cell in under if cell.text in repeated]
            elif not all(names_period(cell.text) for cell in under):
                under = []
            if len({cell.text for cell in under}) < len(under):
                return None
            is_start = under and under[0].first == group.first
            cells.append(group._replace(last=under[-1].last) if is_start else group)
        if any(cell.text in repeated and cell.first < groups[0].first for cell in below):
            return None
        spread[at] = Row(cells, is_header=True)
    return spread


def _is_amount(text: str) -> bool:
    return is_figure(text) and any(map(str.isdigit, text))


def _column(rows: Sequence[Row], head: Cell) -> list[str]:
    return [c.text for row in rows for c in row.cells if head.first <= c.first <= head.last]


def _shape(text: str) -> str:
    return _DIGITS.sub("0", text) if any(map(str.isdigit, text)) else "words"
