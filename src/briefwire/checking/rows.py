"""Gives the figures of a table's row the scale that it ends with, such as "(in millions)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from briefwire.checking.figures import Figure, Reading
from briefwire.checking.units import CURRENCIES, scale_named, units_named
from briefwire.schemas.page import CELL_SEPARATOR

_SCALED_ROW = re.compile(r"^.* \| \((?P<scale>[^|\n]{1,140})\)$", re.MULTILINE)
_MULTIPLE = re.compile(
    r"\b(thousand|million|billion|lakh|crore|mio|mrd)s?\b|[$€£¥] ?(m|bn|k)\b|(?<![\d,.])(000)", re.I
)
_ENDS_CELL = re.compile(r"\)?(?:\[\w+\])? \| ")
_CURRENCY = re.compile(r"[$€£¥₹]|\b(?:dollar|euro|usd|eur|gbp)s?\b", re.IGNORECASE)
_MAY_BE_EXCEPTED = re.compile(r"%|\bper\b|cent|\brat(?:e|io)\b|share|basic|diluted|\bpar\b", re.I)


def with_scales(figures: Sequence[Figure], text: str) -> Iterator[Figure]:
    """Only a few rows of a statement print its currency, so with none in sight any will do."""
    rows = [row for row in _SCALED_ROW.finditer(text) if _MULTIPLE.search(row["scale"])]
    shown = {unit for sign in _CURRENCY.findall(text) for unit in units_named(sign)}
    for figure in figures:
        row = next((r for r in rows if r.start() <= figure.start < r.start("scale")), None)
        if not (row and _ENDS_CELL.match(text, figure.end)):
            yield figure
            continue
        label, bar, before = text[row.start() : figure.start].partition(CELL_SEPARATOR)
        if not bar and ": " not in label:
            yield figure  # It ends the label, as a year or a note's number may.
            continue
        named = ("".join(found) for found in _MULTIPLE.findall(row["scale"]))
        scales = [1000 if word == "000" else scale_named(word) for word in named]
        column = before.rpartition(CELL_SEPARATOR)[2]
        if _MAY_BE_EXCEPTED.search(f"{label} {column}") or re.search(r"\.\d\d$", figure.numeral):
            scales.append(1)
        readings = (one for r in figure.readings for one in _scaled(r, scales, shown or CURRENCIES))
        yield replace(figure, readings=tuple(dict.fromkeys(readings)))


def _scaled(reading: Reading, scales: Sequence[int], currencies: set[str]) -> Iterator[Reading]:
    if reading.scale != 1 or reading.unit not in ("", *CURRENCIES):
        yield reading
        return
    for unit in [reading.unit] if reading.unit else ["", *sorted(currencies)]:
        yield from (reading._replace(scale=scale, unit=unit) for scale in scales)
