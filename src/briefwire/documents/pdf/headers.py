"""Ties the phrases of a table's header to the columns under them, by where they stand."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from briefwire.documents.pdf.geometry import Line, Phrase, Rule, overlap
from briefwire.documents.pdf.grid import Column, covered
from briefwire.documents.pdf.lines import phrase_of
from briefwire.documents.tables.cells import Cell, Row, names_period
from briefwire.documents.tables.header import is_dated
from briefwire.documents.tables.scale import split_scale
from briefwire.documents.wrapping import BROKEN_WORD


def header_rows(
    lines: Sequence[Line], columns: Sequence[Column], rules: Sequence[Rule]
) -> list[Row]:
    """Worked out from the lowest line up, since a group is known by the names under it."""
    names = [""] * len(columns)
    rows: list[Row] = []
    for line in reversed(lines):
        phrases = [part for phrase in line for part in _parted(phrase, columns, names)]
        spans = _spans(phrases, columns, rules, names)
        taken = [at for span in spans for at in span if at]
        row = Row([], is_header=True, is_placed=len(taken) == len(set(taken)))
        for phrase, span in zip(phrases, spans, strict=True):
            text = phrase.text.replace(BROKEN_WORD, "-")
            # A name over an empty column has no cell, but stays in sight if the header is shown.
            row.cells.append(Cell(text, span.start, span.stop - 1) if span else Cell(text, 0, -1))
            for at in span if split_scale(text)[1] else ():
                names[at] = f"{text} {names[at]}".strip()
        rows.append(row)
    return rows[::-1]


def _parted(phrase: Phrase, columns: Sequence[Column], names: Sequence[str]) -> Iterator[Phrase]:
    """Names that are set close together come as one phrase, with wider gaps between them."""
    start, words = 0, phrase.words
    if len(covered(phrase.left, phrase.right, columns)) > 1:
        for at, (last, word) in enumerate(pairwise(words), 1):
            is_between = not any(c.left < last.right and word.left < c.right for c in columns)
            if is_between and word.left - last.right > (0.75 if word.mono else 0.42) * word.size:
                yield phrase_of(words[start:at])
                start = at
    yield phrase_of(words[start:]) if start else phrase


def _spans(
    phrases: Sequence[Phrase],
    columns: Sequence[Column],
    rules: Sequence[Rule],
    names: Sequence[str],
) -> list[range]:
    direct = [_directly_over(phrase, columns) for phrase in phrases]
    values = [at for at, span in enumerate(direct) if span != range(1)]
    spans = list(direct)
    if len(values) == len(columns) - 1 and _in_step([phrases[at] for at in values], columns):
        for column, at in enumerate(values, 1):
            spans[at] = range(column, column + 1)
        return spans
    repeats = _repeats([phrases[at] for at in values], columns, names)
    for nth, at in enumerate(values):
        others = [phrase for phrase in phrases if phrase is not phrases[at]]
        free = range(
            max(s.stop for s in (*spans[:at], range(1)) if s),
            min((s.start for s in direct[at + 1 :] if s), default=len(columns)),
        )
        spans[at] = (
            _underlined(phrases[at], others, columns, rules)
            or (repeats[nth] if repeats else None)
            or _centred(phrases[at], free, columns, names, is_alone=len(values) == 1)
            or direct[at]
        )
    return spans


def _directly_over(phrase: Phrase, columns: Sequence[Column]) -> range:
    def is_under(column: Column) -> bool:
        shared = overlap(phrase.left, phrase.right, column.left, column.right)
        return shared > 0.3 * min(column.right - column.left, phrase.right - phrase.left)

    under = [at for at, column in enumerate(columns) if is_under(column)]
    if phrase.left < columns[0].left + phrase.size or phrase.right < columns[0].right:
        return range(1)
    under = [at for at in under or covered(phrase.left, phrase.right, columns) if at] or under
    return range(under[0], under[-1] + 1) if under else range(0)


def _in_step(phrases: Sequence[Phrase], columns: Sequence[Column]) -> bool:
    """One name for each column, and each between its column's neighbours."""
    edges = [*columns, Column(float("inf"), float("inf"))]
    return all(
        edges[at - 1].middle < phrase.left
        and edges[at - 1].right < phrase.middle < edges[at + 1].left
        for at, phrase in enumerate(phrases, 1)
    )


def _underlined(
    phrase: Phrase, others: Sequence[Phrase], columns: Sequence[Column], rules: Sequence[Rule]
) -> range | None:
    """A rule under one name alone shows how far it reaches."""
    below = rules[
        bisect_left(rules, (phrase.base,)) : bisect_left(rules, (phrase.base + phrase.size,))
    ]
    for rule in below:
        is_own = rule.start - 2 < phrase.left and phrase.right < rule.end + 2
        if is_own and not any(overlap(rule.start, rule.end, o.left, o.right) > 2 for o in others):
            under = [
                at for at, column in enumerate(columns) if rule.start < column.middle < rule.end
            ]
            is_centred = abs((rule.start + rule.end) / 2 - phrase.middle) < 1.5 * phrase.size
            if under and under[0] and (is_centred or len(under) == 1):
                return range(under[0], under[-1] + 1)
    return None


def _repeats(
    phrases: Sequence[Phrase], columns: Sequence[Column], names: Sequence[str]
) -> list[range]:
    """Groups over the same names in turn: "2024 2023 2024 2023"."""
    texts = [phrase.text for phrase in phrases]
    if len(set(texts)) < len(texts) and not all(map(is_dated, texts)):
        return []  # What is said of each group alike may be the first line of one name in it.
    shapes = [re.sub(r"\W|\[.*?\]|\(\w\)", "", name) for name in names]
    for first in range(1, len(columns)):
        for width in range(2, (len(columns) - first) // max(len(phrases), 2) + 1):
            groups = [
                range(first + n * width, first + (n + 1) * width) for n in range(len(phrases))
            ]
            patterns = {tuple(shapes[at] for at in group) for group in groups}
            is_over = all(
                columns[group.start - 1].right < phrase.middle < columns[group[-1]].right
                for phrase, group in zip(phrases, groups, strict=True)
            )
            if len(phrases) > 1 and is_over and len(patterns) == 1 and len(set(*patterns)) == width:
                return groups
    return []


def _centred(
    phrase: Phrase, free: range, columns: Sequence[Column], names: Sequence[str], *, is_alone: bool
) -> range | None:
    """The most columns that it stands in the middle of, if it can be said of them all."""
    scale, rest = split_scale(phrase.text)
    spans = (range(a, b) for a in free for b in range(a + 2, free.stop + 1))
    for span in sorted(spans, key=len, reverse=True):
        left, right = columns[span.start].left, columns[span[-1]].right
        if (
            abs((left + right) / 2 - phrase.middle)
            > 0.25 * (right - left) / len(span) + phrase.size
        ):
            continue
        under = [names[at] for at in span]
        is_note = is_dated(phrase.text) or (scale and not rest)
        # What fits over one column may be only the first line of that column's name.
        is_wide = not any(
            c.left - phrase.size < phrase.left and phrase.right < c.right + phrase.size
            for c in columns
        )
        are_periods = all(map(is_dated, under)) and len(set(under)) == len(under)
        if are_periods and not names_period(phrase.text) and (is_note or is_wide):
            return span
        if len(span) == 2 and all(under) and len(covered(phrase.left, phrase.right, columns)) != 1:
            return span
        is_of_all = is_alone and len(span) == len(columns) - 1
        is_second_period = names_period(phrase.text) and any(map(names_period, under))
        if is_of_all and is_note and not is_second_period:
            return span
    return None
