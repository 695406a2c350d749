"""A value on its way through a line of working, and the constants that may act on it.

A constant is allowed only in a role, such as the 2 of an average or the 100 of a percentage.
Otherwise any figure at all could be built from a quoted one.
"""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from briefwire.checking.units import (
    ANY,
    BASIS_POINTS,
    CURRENCIES,
    PERCENT,
    POINTS,
    TIMES,
    conversions,
)

_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}
_CALENDAR = {
    **dict.fromkeys((360, 364, 365, 365.25, 366, 90, 91, 92, 180, 181, 182, 270, 273), "day"),
    52: "week",
    12: "month",
    4: "quarter",
}
_DEGREES = {"°c": "°f", "°f": "°c"}
# A month of 30 days and a gigabyte of 1,024 megabytes are near enough.
_FACTOR_TOLERANCE = 0.025
_LEAST_PER_PERIOD = 32


class BadWorking(ValueError):
    """Why a line of working proves nothing."""


@dataclass(frozen=True)
class Quantity:
    value: float
    """From the numbers as they are written."""
    exact: float
    """From the same before they were rounded."""
    is_cited: bool = False
    """It rests on a figure of the evidence or the question."""
    is_literal: bool = False
    """It is only small or round numbers, so it may be a constant even if it is cited too."""
    units: frozenset[str] = frozenset()
    scales: frozenset[float] = frozenset({1})
    is_ratio: bool = False
    is_year: bool = False
    terms: int = 1
    """How many figures were added to make it."""
    has_difference: bool = False
    needs: frozenset[str] = frozenset()
    """A conversion is into one of these units, so a statement of it has to name one."""
    constants: frozenset[float] = frozenset()


def combined(sign: str, left: Quantity, right: Quantity, spans: set[int], lax: bool) -> Quantity:
    """`spans` are the counts of years that the evidence covers. `lax` allows any constant."""
    try:
        value = _OPERATIONS[sign](left.value, right.value)
        exact = _OPERATIONS[sign](left.exact, right.exact)
    except ZeroDivisionError:
        raise BadWorking("divides by zero") from None
    except (OverflowError, ValueError):
        value = exact = math.inf
    if not math.isfinite(value + exact):
        raise BadWorking("has no value")
    ways = [_of_both(sign, left, right)] if left.is_cited and right.is_cited else []
    for cited, other, is_first in ((left, right, False), (right, left, True)):
        if cited.is_cited and other.is_literal:
            roles = _roles(sign, cited, abs(other.value), is_first, spans)
            used = cited.constants | {abs(other.value)}
            ways += (replace(role, constants=used) for role in roles)
    is_literal = left.is_literal and right.is_literal
    if lax and (left.is_cited or right.is_cited):
        both = _of_both(sign, left, right)
        ways.append(replace(both, scales=both.scales | left.scales | right.scales))
    if not ways and is_literal:
        return Quantity(value, exact, is_literal=True)
    if not ways:
        raise unfounded(right if left.is_cited else left)
    return Quantity(
        value,
        exact,
        is_cited=True,
        is_literal=is_literal,
        units=frozenset().union(*(way.units for way in ways)),
        scales=frozenset().union(*(way.scales for way in ways)),
        is_ratio=any(way.is_ratio for way in ways),
        terms=max(way.terms for way in ways),
        has_difference=sign == "-" or left.has_difference or right.has_difference,
        needs=frozenset().union(*(w.needs for w in ways if all(way.needs for way in ways))),
        constants=frozenset().union(*(way.constants for way in ways)),
    )


def unfounded(constant: Quantity) -> BadWorking:
    return BadWorking(
        f"uses {abs(constant.value):.12g}, which is not in the evidence, the question or an "
        "earlier line"
    )


def _of_both(sign: str, left: Quantity, right: Quantity) -> Quantity:
    both = replace(
        left,
        units=left.units | right.units,
        scales=left.scales | right.scales,
        is_ratio=left.is_ratio or right.is_ratio,
        terms=left.terms + right.terms if sign == "+" else max(left.terms, right.terms),
        needs=left.needs | right.needs,
        constants=left.constants | right.constants,
    )
    if sign in "+-":
        are_years = left.is_year and right.is_year
        return replace(both, units=both.units | {"year"}) if are_years else both
    units = both.units | {ANY}
    if sign == "/":
        scales = {mine / theirs for mine in left.scales for theirs in right.scales}
        units |= {TIMES} | ({PERCENT} if 100 in left.constants else set())
        scales |= {1, *left.scales}
        return replace(
            both, units=units, scales=frozenset(scales), is_ratio=True, needs=frozenset()
        )
    scales = {mine * theirs for mine in left.scales for theirs in right.scales}
    return replace(both, units=units, scales=frozenset(scales))


def _roles(
    sign: str, cited: Quantity, number: float, is_first: bool, spans: set[int]
) -> Iterator[Quantity]:
    """What the cited value becomes, for each role that the constant can have."""
    plain = replace(cited, terms=1)
    is_share = bool(cited.units & {PERCENT, POINTS})
    is_fraction = cited.is_ratio or (abs(cited.value) < 2 and cited.value % 1 != 0)
    if sign in "+-":
        if number == 1 and (is_fraction or is_share):
            yield replace(plain, is_ratio=True, units=cited.units | {TIMES})
        if number == 1 and cited.has_difference and cited.units & {"year", "day"}:
            yield plain  # A count with both its ends, or an age before the birthday.
        if number == 100 and is_share:
            yield plain
    elif sign == "^":
        periods = (n for span in {*spans, 2, 3} for n in (span, 1 / span))
        if not is_first and any(math.isclose(number, n, rel_tol=0.011) for n in periods):
            is_growth = cited.is_ratio and spans
            steps = round(max(number, 1 / number))
            if not is_growth or steps in spans:
                yield replace(plain, units=cited.units | {ANY})
    elif number:
        yield from _scalings(sign, cited, number, is_first, spans)
        if number == 100 and sign == "*" and is_fraction:
            yield replace(plain, units=cited.units | {PERCENT}, scales=frozenset({1}))
        if number == 100 and is_share:
            is_down = sign == "/"
            yield replace(plain, is_ratio=is_down, units=cited.units | {BASIS_POINTS})
    for unit in cited.units & _DEGREES.keys():
        factors = (32, 273.15) if sign in "+-" else (1.8, 5, 9, 5 / 9)
        if any(math.isclose(number, factor, rel_tol=0.01) for factor in factors):
            yield replace(plain, units=cited.units | {_DEGREES[unit]})


def _scalings(
    sign: str, cited: Quantity, number: float, is_first: bool, spans: set[int]
) -> Iterator[Quantity]:
    factor = number if sign == "*" else 1 / number
    if sign == "/" and is_first:
        # The inverse of a ratio, or a turnover as a number of days.
        if number in (1, *_CALENDAR) and (cited.is_ratio or cited.value % 1):
            yield replace(cited, units=cited.units | {ANY}, is_ratio=True)
        return
    if cited.terms > 1 and (
        math.isclose(factor * cited.terms, 1) or (cited.is_ratio and factor == cited.terms)
    ):
        yield replace(cited, terms=1)  # An average, or a division by one.
    if sign == "/" and number in spans and cited.has_difference:
        yield cited  # A change per year.
    if number >= 10 and math.log10(number).is_integer():
        scales = frozenset(scale / factor for scale in cited.scales)
        if cited.is_ratio and number > 100:  # A rate, such as one per 100,000.
            yield replace(cited, scales=scales | {1}, units=cited.units | {BASIS_POINTS})
        else:  # The same amount at another scale.
            yield replace(cited, scales=scales)
    is_amount = cited.units & CURRENCIES or abs(cited.value) >= _LEAST_PER_PERIOD
    if (period := _CALENDAR.get(number)) and (cited.is_ratio or is_amount) and not cited.is_year:
        needs = {period, "year"} if sign == "*" else {period}
        is_days = cited.is_ratio and period == "day"
        yield replace(
            cited, units=cited.units | {period}, needs=frozenset(() if is_days else needs)
        )
    for unit in cited.units:
        for other, size in conversions(unit).items():
            # A price per month is multiplied where a count of months is divided.
            sizes = [size, 1 / size] if cited.units - {unit} else [size]
            sizes += [size**2] if "m" in (unit, *conversions(unit)) else []  # An area.
            if any(math.isclose(factor, one, rel_tol=_FACTOR_TOLERANCE) for one in sizes):
                units = cited.units - {unit} | {other}
                yield replace(cited, units=units, needs=frozenset({other}))
