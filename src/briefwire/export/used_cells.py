"""Which cells of a quoted row a statement uses. It guides the eye, and checks nothing."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from briefwire.export.rows import Cell
from briefwire.schemas.briefing import Statement
from briefwire.text.terms import words

_NUMERAL = re.compile(r"\d{1,3}(?:[ \xa0\u202f]\d{3})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)*")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_READINGS = (
    (re.compile(r"(?:\d+|\d{1,3}(?:,\d\d\d?)*,\d{3})(?:\.\d+)?"), str.maketrans("", "", ",")),
    (re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+)(?:,\d+)?"), str.maketrans(",", ".", ".")),
)
"""With a decimal point, and with a decimal comma: source and statement may differ."""
_LONGEST_NUMERAL = 24
_SCALES = [Decimal(1000) ** power for power in range(-3, 4)]


def used_cells(statement: Statement, cells: Sequence[Cell]) -> set[int]:
    """By their starts. Those whose figures it gives, whole or rounded, or whose words it has."""
    if statement.check == "quoted" or not cells:
        return set()
    amounts = {cell: {a for n in _numerals(cell.value) for a in _amounts(n)} for cell in cells}
    naming = {numeral for cell in cells for numeral in _numerals(cell.column)}
    stated = set(_numerals(statement.text)) - naming
    used = _spelled_out(statement.text, [cell for cell in cells if not amounts[cell]])
    for numeral in stated.union(*map(_numerals, statement.working)):
        given = _amounts(numeral)
        found = [cell for cell in cells if amounts[cell].intersection(given)]
        if not found and numeral in stated:
            found = [c for c in cells if any(_rounds_to(a, g) for a in amounts[c] for g in given)]
        used += _best_named(found, statement.text)
    return {cell.start for cell in used}


def _numerals(text: str) -> Iterator[str]:
    found = ("".join(numeral.split()) for numeral in _NUMERAL.findall(text))
    return (numeral for numeral in found if len(numeral) <= _LONGEST_NUMERAL)


def _amounts(numeral: str) -> list[Decimal]:
    return [Decimal(numeral.translate(how)) for form, how in _READINGS if form.fullmatch(numeral)]


def _rounds_to(amount: Decimal, given: Decimal) -> bool:
    """As 16,865.2 million does to 16.9 billion. A single digit would match by chance."""
    _, digits, last_place = given.as_tuple()
    slack = Decimal(10) ** int(last_place) / 2
    return len(digits) > 1 and any(abs(amount * scale - given) <= slack for scale in _SCALES)


def _spelled_out(text: str, cells: Sequence[Cell]) -> list[Cell]:
    said = f" {' '.join(words(text))} "
    return [c for c in cells if (value := " ".join(words(c.value))) and f" {value} " in said]


def _best_named(cells: Sequence[Cell], text: str) -> list[Cell]:
    """Of cells with the same figure, those whose column the text comes nearest to naming."""
    said = set(_TOKEN.findall(text.casefold()))
    fit = {cell: len(said.intersection(_TOKEN.findall(cell.column.casefold()))) for cell in cells}
    best = max(fit.values(), default=0)
    return [cell for cell in cells if fit[cell] == best]
