"""Cuts a run of lines into tables, and finds where each one's header ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from briefwire.documents.pdf.geometry import Line, Phrase, Rule, overlap, pitch, rules_between
from briefwire.documents.pdf.grid import Column, PrintedRow, columns_of, covered, rows_of
from briefwire.documents.pdf.headers import header_rows
from briefwire.documents.pdf.signs import whole, with_signs_joined
from briefwire.documents.pdf.table_runs import (
    LABEL_ZONE,
    MOST_HEADER_LINES,
    has_figures,
    table_runs,
)
from briefwire.documents.tables.cells import is_figure, is_ratio, names_period
from briefwire.documents.tables.header import is_dated
from briefwire.documents.tables.scale import is_unit, split_scale
from briefwire.documents.wrapping import Spelling

_SET_OFF = 1.9
"""In ems, between baselines."""
_FIGURES_REMEMBERED = 40


@dataclass
class Table:
    columns: list[tuple[float, float]]
    """The left and right edge of each."""
    body: list[PrintedRow]
    header: list[PrintedRow] = field(default_factory=list)
    follows: bool = False
    """It is the next part of the table before it."""
    may_open_with_header: bool = False

    def lines_up_with(self, earlier: "Table") -> bool:
        return len(self.columns) == len(earlier.columns) > 1 and all(
            min(abs(one[0] - other[0]), abs(one[1] - other[1])) < 8
            for one, other in zip(self.columns[1:], earlier.columns[1:], strict=True)
        )


def parts_of(
    lines: Sequence[Line], rules: Sequence[Rule], spelling: Spelling
) -> Iterator[Phrase | Table]:
    """A region's tables, and each of its other lines as one phrase."""
    lines, done = [with_signs_joined(line) for line in lines], 0
    for run in table_runs(lines):
        yield from map(whole, lines[done : run.start])
        own, done = lines[run.start : run.stop], run.stop
        rows = sum(len(line) > 1 for line in own[MOST_HEADER_LINES:])
        if sum(map(has_figures, own)) > rows / 3:
            yield from _of_figures(own, rules, spelling)
        else:
            yield _of_words(own, rules, spelling)
    yield from map(whole, lines[done:])


def _of_figures(
    lines: Sequence[Line], rules: Sequence[Rule], spelling: Spelling
) -> Iterator[Phrase | Table]:
    follows = False
    while (first := next((at for at, line in enumerate(lines) if has_figures(line)), -1)) >= 0:
        end = _end_of_body(lines, first)
        columns = _columns(lines[:end], first)
        header = _header_lines(lines[: first + 1], columns, rules)
        yield from map(whole, lines[: header.start])
        # Unread words above the figures may be another header.
        has_own_words = header.start if header else any(len(line) > 1 for line in lines[:first])
        named = header_rows(lines[header.start : header.stop], columns, rules)
        if follows and not _stands_out(lines[header.start : header.stop]):
            named = [replace(row, is_placed=False) for row in named]  # It may be a row of words.
        body = rows_of(lines[header.stop : end], columns, rules, spelling)
        yield Table(_edges(columns), body, named, follows=follows and not has_own_words)
        lines, follows = lines[end:], True
    yield from map(whole, lines)


def _stands_out(header: Sequence[Line]) -> bool:
    """Within a run, where the rows of the table before it look much the same."""
    phrases = [phrase for line in header for phrase in line[1:] or line]
    with_digits = (phrase.text for phrase in phrases if any(map(str.isdigit, phrase.text)))
    is_plain = all(names_period(text) or _is_corner(text) for text in with_digits)
    return is_plain or any(phrase.bold for phrase in phrases)


def _columns(lines: Sequence[Line], first: int) -> list[Column]:
    """The first is that of the labels, also where rows have none."""
    columns = columns_of([line for line in lines[first:] if has_figures(line)])
    left = min(line[0].left for line in lines)
    if columns[0].holds_figures and columns[0].left > left + LABEL_ZONE * lines[0][0].size:
        return [Column(left, left + 1), *columns]
    return columns


def _end_of_body(lines: Sequence[Line], first: int) -> int:
    """Where words stand over the figures again, other columns may begin."""
    figures: list[Phrase] = []
    end, left = first, lines[first][0].left
    for at, line in enumerate(lines[first:], first):
        left = min(left, line[0].left)
        if has_figures(line):
            own = (phrase for phrase in line[1:] or line if is_figure(phrase.text))
            figures, end = [*figures[-_FIGURES_REMEMBERED:], *own], at + 1
        elif _heads_figures(line, lines[at - 1], figures, left):
            while end < at and _is_wrapped(lines[end], lines[end - 1]):
                end += 1
            return end
    return len(lines)


def _heads_figures(line: Line, above: Line, figures: Sequence[Phrase], left: float) -> bool:
    values = [phrase for phrase in line if phrase.left > left + LABEL_ZONE * phrase.size]
    is_over = any(
        overlap(v.left, v.right, f.left, f.right) > -v.size for v in values for f in figures
    )
    if len(line) == 1:
        (phrase,) = line
        is_clear_of_labels = phrase.left > min(f.left for f in figures) - LABEL_ZONE * phrase.size
        if names_period(phrase.text):
            return bool(values) and (is_over or phrase.bold or is_dated(phrase.text))
        return is_over and is_clear_of_labels
    if any(is_ratio(phrase.text) for phrase in values):
        return False
    # Such as "Rating | AA | AA-": set as the row above is, and with no periods.
    is_labelled = len(values) < len(line) and not split_scale(line[0].text)[0]
    is_plain = not any(phrase.bold or names_period(phrase.text) for phrase in values)
    is_row = is_labelled and is_plain and pitch(above, line) < _SET_OFF
    return not is_row and (is_over or any(p.bold and names_period(p.text) for p in values))


def _is_wrapped(line: Line, above: Line) -> bool:
    return pitch(above, line) < 1.5 and (len(line) > 1 or line[0].text[0].islower())


def _header_lines(lines: Sequence[Line], columns: Sequence[Column], rules: Sequence[Rule]) -> range:
    """`lines` ends with the first that has figures."""
    over = [
        at
        for at, line in enumerate(lines[:-1])
        if len(columns) > 1 and _is_over_values(line, columns)
    ]
    labelled = [at for at in over if _is_labelled(lines[at], columns)]
    for at in labelled[1:]:
        # Figures can look like years: "Founded | 1998 | 2005".
        if _is_key(lines[at], columns) and all(phrase.text.isdecimal() for phrase in lines[at][1:]):
            over = over[: over.index(at)]
            break
    if over and lines[over[0]][-1].bold:
        over = list(takewhile(lambda at: not _is_first_row(lines[at], columns), over))
    if not over:
        return range(0)
    top = max((below for above, below in pairwise(over) if below - above > 3), default=over[0])
    titles = (
        at for at in range(top, over[-1]) if _is_title(lines[at], lines[at + 1], columns, rules)
    )
    top, end = max(titles, default=top - 1) + 1, over[-1] + 1
    is_ruled_off = _is_ruled_across(lines[end - 1], lines[end], columns, rules)
    if end - top > MOST_HEADER_LINES or not _reads_as_header(lines[top:end], columns, is_ruled_off):
        return range(0)
    while len(lines[end]) == 1 and not split_scale(lines[end][0].text)[1]:
        end += 1
    return range(top, end)


def _is_over_values(line: Line, columns: Sequence[Column]) -> bool:
    last, labels, values = line[-1], columns[0], columns[1]
    if last.left < labels.left + LABEL_ZONE * last.size or last.right < labels.right:
        return False
    return len(line) > 1 or (last.right > values.left and last.left > values.left - 9 * last.size)


def _is_labelled(line: Line, columns: Sequence[Column]) -> bool:
    return len(line) > 1 and line[0].left < columns[0].right


def _is_key(line: Line, columns: Sequence[Column]) -> bool:
    """It may be an entry of a form, or a row of words."""
    return _is_labelled(line, columns) and not line[-1].bold and not _is_corner(line[0].text)


def _is_corner(text: str) -> bool:
    return bool(split_scale(text)[0]) or is_dated(text)


def _is_first_row(line: Line, columns: Sequence[Column]) -> bool:
    """Under a bold header, unless it has a name for most of several columns of figures."""
    of_figures = [column for column in columns[1:] if column.holds_figures]
    named = sum(bool(covered(phrase.left, phrase.right, of_figures)) for phrase in line[1:])
    is_named = 3 <= named >= 0.6 * len(of_figures) and not line[-1].text.isdecimal()
    return _is_key(line, columns) and not is_named


def _is_title(line: Line, below: Line, columns: Sequence[Column], rules: Sequence[Rule]) -> bool:
    """Whether a line above a header's others is no part of it."""
    is_unlike = not 0.87 < line[-1].size / below[-1].size < 1.15 or line[-1].bold < below[-1].bold
    is_set_off = pitch(line, below) > _SET_OFF
    if is_unlike and is_set_off and not all(_is_corner(phrase.text) for phrase in line):
        return True
    # At the left, with the owner's name at the right, and with space or a rule under both.
    if not _is_labelled(line, columns) or len(line) > 3:
        return False
    if _is_ruled_across(line, below, columns, rules) and len(below) > len(line):
        return not all(names_period(phrase.text) for phrase in line[1:])
    return len(line) == 2 and is_set_off and not names_period(line[1].text)


def _is_ruled_across(
    above: Line, below: Line, columns: Sequence[Column], rules: Sequence[Rule]
) -> bool:
    between = rules_between(rules, above[0].base, below[0].base)
    return any(rule.start < columns[0].middle and rule.end > columns[-1].middle for rule in between)


def _reads_as_header(lines: Sequence[Line], columns: Sequence[Column], is_ruled_off: bool) -> bool:
    """The first entries of a form look much the same."""
    keys = [line for line in lines if _is_key(line, columns)]
    if any(phrase.text.endswith(":") for line in keys for phrase in line):
        return False
    if len(columns) == 2:
        return all(is_dated(line[-1].text) or is_unit(line[-1].text) for line in keys)
    is_close = all(pitch(*pair) < (1.6 if is_ruled_off else 1.25) for pair in pairwise(keys))
    return len(keys) < 2 or (len(keys) <= 3 and is_close and all(len(line) > 2 for line in keys))


def _of_words(lines: Sequence[Line], rules: Sequence[Rule], spelling: Spelling) -> Table:
    """Only bold type or a ruled grid shows that such a table has a header."""
    count = next((at for at, line in enumerate(lines) if not all(p.bold for p in line)), 0)
    if (
        any(len(line) > 1 for line in lines[:count])
        and len(columns := columns_of(lines[count:])) > 1
    ):
        while len(lines[count - 1]) == 1 and lines[count - 1][0].left < columns[0].right:
            count -= 1
        body = rows_of(lines[count:], columns, rules, spelling)
        return Table(_edges(columns), body, header_rows(lines[:count], columns, rules))
    columns, top = columns_of(lines), lines[0][0]
    across = [
        rule for rule in rules if rule.start < columns[0].right and rule.end > columns[-1].left
    ]
    is_boxed = len(across) > 2 and bool(rules_between(across, top.base - 2.5 * top.size, top.base))
    body = rows_of(lines, columns, rules, spelling)
    return Table(_edges(columns), body, may_open_with_header=is_boxed and len(columns) > 2)


def _edges(columns: Sequence[Column]) -> list[tuple[float, float]]:
    return [(column.left, column.right) for column in columns]
