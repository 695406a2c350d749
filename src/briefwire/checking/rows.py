"""Gives each figure of a table its row, its column, and the scale and unit that they state."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from briefwire.checking.figures import Cell, Figure, Reading
from briefwire.checking.units import (
    ANY,
    CENTS,
    CURRENCIES,
    PERCENT,
    PERIODS,
    POINTS,
    scale_named,
    units_in,
    units_named,
)
from briefwire.schemas.page import CELL_SEPARATOR

_WORDS = r"thousand|tausend|tsd|million|millionen|millones|billion|milliarden?|lakh|crore|mio|mrd"
_MULTIPLE = re.compile(rf"\b({_WORDS})s?\b|[$€£¥] ?(m|bn|k)\b|(?<![\d,.])(000)", re.IGNORECASE)
# Away from a row's end, "millions" is a scale only after "in", a bracket or a currency.
_NOTE = re.compile(
    rf"(?:\b(?:in|en|usd|eur|gbp|dollars),? |[($€£¥₹] ?|, )({_WORDS}|bn)s?\b"
    r"|(?:[$€£¥₹] ?|\b(?:usd|eur|gbp) ?)(m|mm|mn|b|k)\b|[$€£¥₹(] ?['’]?(000)s?\b|['’](000)",
    re.IGNORECASE,
)
_ROW_SCALE = re.compile(r" \| \((?=[^|]*[^\d,. %)])([^|\n]{1,140})\)$")
_BEFORE_A_VALUE = re.compile(r"(?:US)?[-–+$€£¥₹( ]*")
_AFTER_A_VALUE = re.compile(r"(?: ?\))?(?:\[\w+\])?")
_ENDS_A_PLAIN_ROW = re.compile(r"(?:[ \t]++[-–$€£¥₹( ]*+\d[\d,.]*+(?<=\d)\)?%?)++\Z")
_CURRENCY = re.compile(r"[$€£¥₹]|\b(?:dollar|euro|usd|eur|gbp)s?\b", re.IGNORECASE)
_YEN_OR_YUAN = re.compile(r"\b(?:yen|jpy|yuan|rmb|cny)\b", re.IGNORECASE)
_NAMED_IN_A_LABEL = re.compile(r"^[^|\n(,$€£¥₹]*+(?=[^|\n]*\|)", re.MULTILINE)
_MAY_BE_EXCEPTED = re.compile(
    r"%|\bper\b|cents?\b|percent|\brat(?:e|io)\b|shares?\b|basic|diluted|\bpar\b|\b(?:eps|number|count|employees"
    r"|days|life|je)\b|\(years\)",
    re.IGNORECASE,
)
_A_SHARE = re.compile(r"%|percent|\b(?:rate|margin|growth|yield)\b", re.IGNORECASE)
_LONGEST_PLAIN_ROW = 200


def scales_noted(text: str) -> list[int]:
    """The scales that a caption or a heading states, as "Revenue ($ million)" does."""
    return [_scale("".join(found)) for found in _NOTE.findall(text)]


def _scale(word: str) -> int:
    return {"000": 1000, "mm": 10**6}.get(word.lower()) or scale_named(word)


def with_cells(figures: Sequence[Figure], text: str, first_edition: bool) -> Iterator[Figure]:
    """The figures, read as their tables say. A caption's scale holds for the lines below it."""
    # "Gain on yen debt" says what a row is about, and not what it is counted in.
    unlabelled = text if first_edition else _NAMED_IN_A_LABEL.sub("", text)
    signs = _CURRENCY.findall(unlabelled)
    signs += [] if first_edition else _YEN_OR_YUAN.findall(unlabelled)
    shown = {u for sign in signs for u in units_named(sign, first_edition)}
    waiting, caption, at = list(figures)[::-1], "", 0
    for line in text.split("\n"):
        found = []
        while waiting and waiting[-1].start < at + len(line):
            figure = waiting.pop()
            row = _Row(line, caption, shown, first_edition)
            found.append(row.read(figure, figure.start - at))
        yield from found
        has_values = any(figure.cell and not figure.is_year for figure in found)
        if not has_values and _NOTE.search(line):
            caption = line
        at += len(line) + 1


class _Row:
    def __init__(self, line: str, caption: str, currencies: set[str], first_edition: bool) -> None:
        self._line, self._caption = line, caption
        self._currencies, self._first_edition = currencies, first_edition

    def read(self, figure: Figure, at: int) -> Figure:
        place = self._place(at, at + figure.end - figure.start)
        if place is None:
            loose = [1, *scales_noted(self._caption)] if not figure.is_year else [1]
            return self._with(figure, loose, self._currencies) if len(loose) > 1 else figure
        label, column, fills_cell = place
        note, scales, is_sure = self._scales(label, column)
        # Tables print the sign in a column's first row only, and often leave that column unnamed.
        heads = f"{label} {column or '%' * ('percent' in note.lower())}"
        is_excepted = _MAY_BE_EXCEPTED.search(heads) or re.search(r"\.\d\d$", figure.numeral)
        if self._first_edition:
            is_excepted = is_excepted or re.search("share|cent", heads, re.IGNORECASE)
        is_year = figure.is_year and not column
        if not (scales and is_sure and fills_cell) or is_excepted or is_year:
            scales.append(1)
        figure = self._with(figure, scales, self._currencies or CURRENCIES)
        if not fills_cell:
            return figure
        readings = (*figure.readings, *self._in_units(figure, heads, is_scaled=bool(note)))
        return replace(figure, readings=readings, cell=Cell(self._line, label, column, note))

    def _place(self, start: int, end: int) -> tuple[str, str, bool] | None:
        """The row's label, the column's, and whether the figure is all of its cell."""
        line = self._line
        if CELL_SEPARATOR not in line:
            values = _ENDS_A_PLAIN_ROW.search(line) if len(line) < _LONGEST_PLAIN_ROW else None
            # Without bars, only a caption or a run of brackets shows that it is a row.
            if values and values.start() <= start and (self._caption or values[0].count("(") > 1):
                return line[: values.start()], "", True
            return None
        label, bar, rest = line[:start].partition(CELL_SEPARATOR)
        column, colon, before = (
            (rest if bar else label).rpartition(CELL_SEPARATOR)[2].rpartition(": ")
        )
        after = line[end:].partition(CELL_SEPARATOR)[0]
        if not (bar or colon) or (": " in after and not colon):
            return None  # It is part of a label, as a year or a note's number may be.
        fills = _BEFORE_A_VALUE.fullmatch(before) and _AFTER_A_VALUE.fullmatch(after)
        return (label if bar else "", column, bool(fills))

    def _scales(self, label: str, column: str) -> tuple[str, list[int], bool]:
        """The words that give the scale, the scales in them, and whether one must apply."""
        ending = _ROW_SCALE.search(self._line)
        if ending and (named := _MULTIPLE.findall(ending[1])):
            scales = [_scale("".join(found)) for found in named]
            return ending[1], scales + scales_noted(f"{label} {column}"), True
        for note in (column, label, self._caption):
            if scales := scales_noted(note):
                # "Shares (in thousands)" is for some rows, and nothing says for how many.
                is_partial = note is self._caption and _MAY_BE_EXCEPTED.search(note.split("(")[0])
                return note, scales, not (is_partial or self._first_edition)
        return "", [], False

    def _with(self, figure: Figure, scales: Sequence[int], currencies: set[str]) -> Figure:
        """Only a few rows of a statement print its currency, so the others borrow it."""
        readings = []
        for reading in figure.readings:
            if reading.scale != 1 or reading.unit not in ("", *CURRENCIES):
                readings.append(reading)
                continue
            units = [reading.unit] if reading.unit else ["", *sorted(currencies)]
            readings += [reading._replace(scale=s, unit=unit) for unit in units for s in scales]
        return replace(figure, readings=tuple(dict.fromkeys(readings)))

    def _in_units(self, figure: Figure, heads: str, is_scaled: bool) -> Iterator[Reading]:
        """A bare number is in the unit that its labels name. If none is in sight, any will do."""
        units = units_in(heads)
        if _A_SHARE.search(heads) or (not is_scaled and PERCENT in self._line):
            units |= {PERCENT, POINTS}
        bare = [r for r in figure.readings if not r.unit and r.scale == 1]
        yield from (r._replace(unit=unit) for r in bare for unit in sorted(units - PERIODS))
        if CENTS in units:
            yield from (r._replace(scale=0.01, unit=unit) for r in bare for unit in "$€")
        if not (units - PERIODS or is_scaled or self._currencies):
            yield from (r._replace(unit=ANY) for r in bare)
