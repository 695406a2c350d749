"""When a figure in a statement says the same as a figure in a source."""

import math
import re
from collections.abc import Callable

from briefwire.checking import numerals
from briefwire.checking.figures import Figure, Hedge, Reading
from briefwire.checking.units import PERCENT

_EXACT = 1e-15
_ROUNDING = 0.05
_HEDGED_ROUNDING = 0.15
_SOURCES = re.compile(
    r" (?:\w+ )?(?:sources|studies|trials|papers|reports|reviews|reviewers|accounts|analyses)\b"
)


def is_wording(figure: Figure, text: str, sources: int) -> bool:
    """Whether a number word only helps the sentence along: "one of", "first", "the two"."""
    word = figure.numeral.lower()
    if word[-1].isdigit():
        return False
    reading = figure.readings[0]
    if word in ("first", "second", "one", "zero"):
        return not reading.unit and reading.scale == 1
    if re.fullmatch(numerals.IN_HAN, word):
        return len(word) == 1 and not reading.unit
    if word == "two" and text[: figure.start].lower().endswith(("the ", "these ", "those ")):
        return not reading.unit
    if word == "third" and text[figure.end :].startswith(("-part", " part")):
        return True
    return reading.value <= sources and _SOURCES.match(text, figure.end) is not None


def same_amount(stated: Reading, hedge: Hedge, value: float) -> bool:
    """Whether the reading is the value, or a fair rounding of it."""
    if math.isclose(stated.value, value, rel_tol=_EXACT):
        return True
    # With neither unit nor hedge it may be a version or a name: 3.1 is no rounding of 3.11.
    if not (hedge or stated.unit or stated.scale > 1) or _is_year(stated):
        return False
    place = (_last_significant(stated) if hedge else stated.place) * stated.scale
    excess = value - stated.value
    if abs(excess) > abs(value) * (_HEDGED_ROUNDING if hedge else _ROUNDING):
        return False
    if hedge == "over":
        return 0 < excess < place
    if hedge == "under":
        return 0 < -excess < place
    return abs(excess) <= place * 0.500001


def agrees(stated: Figure, quoted: Figure, implied: Callable[[str], bool] | None) -> bool:
    """Whether the two are one figure.

    `implied` tells if a bare number of the source can be in a unit, as under a table's head. It
    is None across languages, where a number may be bare only because we cannot read its unit.
    """
    if not stated.readings:
        return f"{quoted.numeral}.".startswith(f"{stated.numeral}.")
    if stated.negative and not quoted.negative:
        return False
    if not quoted.readings:
        in_a_list = stated.numeral in quoted.numeral.split(",")
        return in_a_list or quoted.numeral.startswith(f"{stated.numeral}.")
    return any(
        _same(mine, stated.hedge, theirs, implied)
        for mine in stated.readings
        for theirs in quoted.readings
    )


def _same(
    stated: Reading, hedge: Hedge, quoted: Reading, implied: Callable[[str], bool] | None
) -> bool:
    if stated.per and quoted.per and stated.per != quoted.per:
        return False
    if stated.unit == quoted.unit:
        return same_amount(stated, hedge, quoted.value)
    if (stated.unit and quoted.unit) or not math.isclose(
        stated.value, quoted.value, rel_tol=_EXACT
    ):
        return False
    if implied is None:
        return True
    # An age is often given bare.
    return (
        (stated.unit == "year" or implied(stated.unit)) if stated.unit else quoted.unit != PERCENT
    )


def _is_year(reading: Reading) -> bool:
    return reading == Reading(reading.digits) and 1500 <= reading.digits <= 2100


def _last_significant(reading: Reading) -> float:
    if reading.place != 1 or not reading.digits:
        return reading.place
    written = f"{reading.digits:.0f}"
    return 10.0 ** (len(written) - len(written.rstrip("0")))
