"""Rows and cells as a reader finds them, and what kind of thing a cell holds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

MAX_CELL_CHARACTERS = 1000
"""A longer cell is a sign that its table only lays out the page."""

CURRENCY = r"(?:[A-Z]{0,3}[$€£¥₹₩]|USD|EUR|GBP|CHF|JPY|CNY|INR|SEK|NOK|DKK|CAD|AUD)"
CURRENCY_SIGNS = frozenset("$€£¥₹₩")
_NOTE = r"(?: ?(?:\[[^\]]{1,8}\]|\([a-z\d]\)|[*†‡]+))*"
_FIGURE = re.compile(
    rf"\(?[-−–+<>≤≥~≈±]? ?(?:{CURRENCY} ?)?\(? ?[-−–]?\.?\d[\d.,'’ ]*(?:[eE][-+]?\d+)? ?\)?"
    rf" ?(?:%|{CURRENCY}|[kKmMxX]|bn|pp|pts?|bps)?\)?{_NOTE}"
)
_NIL = re.compile(rf"(?:{CURRENCY} ?)?(?:[-–—−]+|n/?[am]|n\.[am]\.) ?%?{_NOTE}", re.IGNORECASE)
_RATIO = re.compile(r"\d{1,3}(?:[.,]\d+)? ?: ?1(?:\.0+)?")
_PAIRED = re.compile(r"(\S{1,20})(?: [-–] |–| ?± ?| (?=\())(\S{1,20}(?: ?%\)?)?)")
"""Such as "12 (10%)", "4.1 ± 0.3" and "1.35 - 1.42"."""
_BARE_PERIOD = re.compile(
    rf"(?:(?:19|20)\d\d(?:[-–/]\d\d?){{0,2}}|\d\d?\.\d\d?\.(?:19|20)\d\d){_NOTE}"
)
_PERIOD = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?![\d%]|[.,]\d)|\b(?:FY ?\d\d|[QH][1-4])\b")
_CLOSERS = frozenset({")", "%", ")%", "%)"})
_SIGNS = CURRENCY_SIGNS | _CLOSERS


class Cell(NamedTuple):
    text: str
    first: int
    last: int
    """The columns that it covers. A cell that spans rows stands in each of them."""
    bold: bool = False


@dataclass(slots=True)
class Row:
    cells: list[Cell]
    """Those that hold anything, from left to right."""
    is_header: bool = False
    """The format says so."""
    is_placed: bool = True
    """False if it is unsure which columns its cells are in."""
    indent: float = 0
    number: int = 0
    """In its sheet."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Row":
        return cls([Cell(text, at, at) for at, text in enumerate(texts) if text])


@lru_cache(4096)
def is_figure(text: str) -> bool:
    """An amount, or a dash in its place. A year or a date is none."""
    if _FIGURE.fullmatch(text):
        return not _BARE_PERIOD.fullmatch(text)
    if paired := _PAIRED.fullmatch(text):
        return all(_FIGURE.fullmatch(part) and is_figure(part) for part in paired.groups())
    return bool(_NIL.fullmatch(text))


def is_ratio(text: str) -> bool:
    """Such as "1.4:1". It never names a column."""
    return bool(_RATIO.fullmatch(text))


def names_period(text: str) -> bool:
    return bool(_PERIOD.search(text)) and not is_figure(text)


def with_signs_joined(cells: list[Cell]) -> list[Cell]:
    """Accounts set "$", ")" and "%" in columns of their own, to keep the digits in line."""
    texts = [cell.text for cell in cells]
    if _SIGNS.isdisjoint(texts) or not any(map(str.isdigit, "".join(texts))):
        return cells  # Without a digit, they may be a row of units.
    joined: list[Cell] = []
    for cell in cells:
        last = joined[-1] if joined else None
        if last and cell.text in _CLOSERS and is_figure(last.text):
            joined[-1] = last._replace(text=last.text + cell.text)
        elif last and last.text in CURRENCY_SIGNS and is_figure(cell.text):
            joined[-1] = cell._replace(text=last.text + cell.text, first=last.first)
        else:
            joined.append(cell)
    return joined
