"""Says when a stated figure and a quoted one are the same amount."""

import math
import re
from collections.abc import Callable

from briefwire.checking.figures import Figure, Hedge, Reading
from briefwire.checking.units import ANY, PERCENT, POINTS

Implied = Callable[[str], bool] | None

HALF = 0.500001
_EXACT = 1e-15
_ROUNDING = 0.05
_HEDGED_ROUNDING = 0.15
_ABOVE = re.compile(r"\b(?:above|over|more than|greater than|exceed\w*|über|mehr als) \Z", re.I)
_BELOW = re.compile(r"\b(?:below|under|less than|fewer than|short of|unter|weniger als) \Z", re.I)


def agrees(stated: Figure, quoted: Figure, implied: Implied) -> bool:
    """Whether the two are one figure, their signs aside.

    `implied` tells if a bare number of the source can be in a unit, as under a table's head. It
    is None across languages, where a number may be bare only because we cannot read its unit.
    """
    if not stated.readings:
        return f"{quoted.numeral}.".startswith(f"{stated.numeral}.")
    if not quoted.readings:
        in_a_list = stated.numeral in quoted.numeral.split(",")
        return in_a_list or quoted.numeral.startswith(f"{stated.numeral}.")
    return any(
        _same(mine, stated.hedge, theirs, implied)
        for mine in stated.readings
        for theirs in quoted.readings
    )


def _same(stated: Reading, hedge: Hedge, quoted: Reading, implied: Implied) -> bool:
    if not same_amount(stated, hedge, quoted.value):
        return False
    if stated.per and quoted.per and stated.per != quoted.per:
        return False
    if quoted.unit in (stated.unit, ANY):
        return True
    if stated.unit and quoted.unit:
        return False
    if implied is None:
        return True
    if not stated.unit:
        return quoted.unit != PERCENT
    # An age is often given bare.
    return implied(stated.unit) or (stated.unit == "year" and stated.value == quoted.value)


def same_amount(stated: Reading, hedge: Hedge, value: float) -> bool:
    """Whether the reading is the value, or a fair rounding of it."""
    if math.isclose(stated.value, value, rel_tol=_EXACT):
        return True
    # With neither unit nor hedge it may be a version or a name: 3.1 is no rounding of 3.11.
    if not (hedge or stated.unit or stated.scale > 1) or is_year(stated):
        return False
    place = (last_significant(stated) if hedge else stated.place) * stated.scale
    excess = value - stated.value
    is_fine = stated.place < 1 or (stated.unit in (PERCENT, POINTS) and place == 1)
    most = abs(value) * (_HEDGED_ROUNDING if hedge else _ROUNDING)
    if abs(excess) > most and not (is_fine and stated.digits):
        return False
    if hedge == "over":
        return 0 < excess < place
    if hedge == "under":
        return 0 < -excess < place
    return abs(excess) <= place * HALF


def is_bound(figure: Figure, reading: Reading, value: float) -> bool:
    """Whether the figure is a round threshold that the value clears: "below 1.0" for 0.59."""
    if len(f"{reading.digits:f}".replace(".", "").strip("0")) != 1 or is_year(reading):
        return False
    if reading.unit == "year":
        return False  # "Over 5 years" is more often how long.
    if _ABOVE.search(figure.lead):
        return reading.value < value < reading.value * 10
    return bool(_BELOW.search(figure.lead)) and reading.value / 10 < value < reading.value


def is_year(reading: Reading) -> bool:
    return reading == Reading(reading.digits) and 1500 <= reading.digits <= 2100


def last_significant(reading: Reading) -> float:
    if reading.place != 1 or not reading.digits:
        return reading.place
    written = f"{reading.digits:.0f}"
    return 10.0 ** (len(written) - len(written.rstrip("0")))
