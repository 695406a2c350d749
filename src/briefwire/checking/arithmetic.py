"""Recomputes the working behind a derived figure, such as "90 / 30 = 3"."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from briefwire.checking.amounts import HALF, is_bound, is_year, last_significant, same_amount
from briefwire.checking.equations import Number, Side, Term, equations_in, numbers_of
from briefwire.checking.figures import Figure, Reading
from briefwire.checking.quantities import BadWorking, Quantity, combined, unfounded
from briefwire.checking.units import (
    ANY,
    BASIS_POINTS,
    CURRENCIES,
    PERCENT,
    POINTS,
    TIMES,
    conversions,
)

_MOST_USES = 3
# A slip in the sixth digit of an intermediate result changes nothing that is stated.
_SLIP = 5e-5
_SAME_SIDE = 0.005
_CONSTANTS = (52, 100, 360, 365, 1e3, 1e4, 1e5, 1e6)
_RESCALINGS = (1, 1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9)


@dataclass(frozen=True)
class Given:
    """What a working may start from."""

    readings: Sequence[Reading]
    days: frozenset[int] = frozenset()
    """Days of the month, which may only be counted between."""
    lax: bool = False
    """For the first edition, whose working needs only to add up and rest on a quote."""


class _Style(NamedTuple):
    """One way to read a line. People write 5% for 0.05 or for 5, and (5) for -5 or for 5."""

    fractions: bool
    scaled: bool
    negatives: bool


_STYLES = [_Style(*choice) for choice in product((False, True), repeat=3)]


def recompute(working: Sequence[str], given: Given, english: bool = True) -> list[Quantity]:
    """Every value that the lines work out, as it is and as they round it. Raises `BadWorking`."""
    sheet = _Sheet(given)
    for line in working:
        problems = []
        for points in (english, not english):
            try:
                sheet.add(equations_in(line, points))
                break
            except BadWorking as problem:
                problems.append(problem)
        else:
            # Read with the wrong decimal mark, its numbers seem to come from nowhere.
            told = min(problems, key=lambda problem: str(problem).startswith("uses"))
            raise BadWorking(f'the working "{line[:120]}" {told}')
    return sheet.results


def gives(result: Quantity, figure: Figure, lax: bool = False) -> bool:
    """Whether the figure is the result, its sign aside, in a unit and scale that it can have."""
    return any(
        _rounds_to(figure, reading, abs(value) * scale)
        for reading in figure.readings
        for scale in _scales_in(result, reading.unit) | ({1, 100, *result.scales} if lax else set())
        for value in (result.value, result.exact)
    )


def _scales_in(result: Quantity, unit: str) -> set[float]:
    if unit in (PERCENT, POINTS):
        as_it_is = set(result.scales) if result.units & {PERCENT, POINTS} else set()
        # A quotient of 0.25 is also 25%.
        return as_it_is | ({100} if result.is_ratio and 100 not in result.constants else set())
    is_other_money = unit in CURRENCIES and result.units & CURRENCIES
    fits = not unit or unit in result.units or (ANY in result.units and not is_other_money)
    return set(result.scales) if fits else set()


def _rounds_to(figure: Figure, reading: Reading, value: float) -> bool:
    if same_amount(reading, figure.hedge, value) or is_bound(figure, reading, value):
        return True
    is_near = abs(reading.value - value) <= reading.place * reading.scale * HALF
    return is_near and bool(reading.digits) and figure.hedge in ("", "about")


class _Sheet:
    """The lines so far. Each may use what those before it worked out."""

    def __init__(self, given: Given) -> None:
        self.results: list[Quantity] = []
        self._given = given
        self._named: dict[str, float] = {}
        years = {
            int(r.digits) for r in given.readings if is_year(Reading(r.digits, r.place, r.scale))
        }
        self._spans = {later - year for year in years for later in years if later > year}

    def add(self, chains: list[list[Side]]) -> None:
        for chain in chains:
            kept, problems = len(self.results), []
            for style in _STYLES:
                try:
                    self._solve(self._spelt_out(chain), style)
                    break
                except BadWorking as problem:
                    del self.results[kept:]
                    problems.append(problem)
            else:
                raise problems[0]
            if chain[0].term is None and chain[-1].number:
                self._named[chain[0].text] = chain[-1].number.digits

    def _spelt_out(self, chain: list[Side]) -> list[Side]:
        """The sides that hold numbers, with those of earlier lines put in for their labels."""
        if not any(side.computes for side in chain):
            for side in chain[:-1]:
                text = side.text
                for name in sorted(filter(None, self._named), key=len, reverse=True):
                    text = re.sub(rf"\b{re.escape(name)}\b", f"({self._named[name]:f})", text)
                found = equations_in(text, english=True) if text != side.text else []
                if found and found[0][0].computes:
                    return [found[0][0], chain[-1]]
        sides = [side for side in chain if side.term]
        while len(sides) > 1 and _is_label(sides[0], sides[1:]):
            del sides[0]
        if chain[-1].term is None and re.search(r"\d", chain[-1].text):
            raise BadWorking('is not an equation like "90 / 30 = 3"')
        return sides

    def _solve(self, sides: list[Side], style: _Style) -> None:
        if not sides or _states_a_factor(sides):
            return
        current = self._value(sides[0], style)
        for side in sides[1:]:
            if number := side.number:
                current = self._shown(current, number, side.is_rough)
            else:
                current = self._continued(current, side, style)

    def _value(self, side: Side, style: _Style) -> Quantity:
        term = side.term
        assert term
        numbers = numbers_of(term)
        for digits, uses in Counter(number.digits for number in numbers).items():
            quoted = sum(reading.digits == digits for reading in self._given.readings)
            if quoted and uses > max(_MOST_USES, quoted) and digits not in (1, 2, 100):
                raise BadWorking(f"uses {digits:g} over and over")
        days = {number.digits for number in numbers}
        counts_days = days & self._given.days and days <= {*self._given.days, 1, 28, 29, 30, 31}
        value = self._evaluated(term, style, bool(counts_days) and not re.search("[*/]", side.text))
        if not value.is_cited:
            raise unfounded(Quantity(numbers[0].digits, 0))
        return value

    def _evaluated(self, term: Term, style: _Style, counts_days: bool) -> Quantity:
        if isinstance(term, Number):
            found = self._operand(term, style)
            if counts_days:
                needs = frozenset(() if found.is_cited else {"day"})
                return replace(found, is_cited=True, units=found.units | {"day"}, needs=needs)
            return found
        left = self._evaluated(term.left, style, counts_days)
        if term.sign in ("neg", "abs"):
            factor = -1 if term.sign == "neg" or left.value < 0 else 1
            value = replace(left, value=left.value * factor, exact=left.exact * factor)
            return replace(value, has_difference=True)
        right = self._evaluated(term.right, style, counts_days)
        value = combined(term.sign, left, right, self._spans, self._given.lax)
        if value.is_cited:
            self.results.append(value)
        return value

    def _operand(self, number: Number, style: _Style) -> Quantity:
        found = [*self._quoted(number, rounded=False), *self._worked(number)]
        found = found or list(self._quoted(number, rounded=True))
        factor = _factor(number, style)
        value = number.digits * factor
        if not found:
            return Quantity(value, value, is_literal=True)
        scales = {scale / abs(factor) for one in found for scale in one.scales}
        is_fraction = abs(factor) < 1
        return Quantity(
            value,
            found[0].exact * factor,
            is_cited=True,
            is_literal=number.digits in _CONSTANTS or number.digits <= 12,
            units=frozenset().union(*(one.units for one in found))
            - {PERCENT if is_fraction else ""},
            scales=frozenset({1} if is_fraction else scales),
            is_ratio=is_fraction or any(one.is_ratio for one in found),
            is_year=any(one.is_year for one in found),
            terms=max(one.terms for one in found),
            has_difference=value < 0 or any(one.has_difference for one in found),
            needs=frozenset().union(*(o.needs for o in found if all(one.needs for one in found))),
            constants=frozenset().union(*(one.constants for one in found)),
        )

    def _quoted(self, number: Number, rounded: bool) -> Iterator[Quantity]:
        for reading in self._given.readings:
            units = frozenset({reading.unit, reading.per} - {""})
            shifts = _RESCALINGS if reading.scale > 1 else (1,) if not rounded else (1, 1e-6, 1e-9)
            for shift in {*shifts, reading.scale}:
                exact = reading.digits * shift
                if _is_written_as(number, exact, rounded) and reading.scale / shift >= 1:
                    scales = frozenset({reading.scale / shift})
                    year = is_year(Reading(reading.digits, reading.place, reading.scale))
                    yield Quantity(exact, exact, units=units, scales=scales, is_year=year)
            if reading.unit == PERCENT and not rounded:
                share = reading.digits / 100
                if any(math.isclose(number.digits, n) for n in (share, 1 + share, 1 - share)):
                    yield Quantity(number.digits, number.digits, is_ratio=True)

    def _worked(self, number: Number) -> Iterator[Quantity]:
        for result in reversed(self.results):
            for shift in (
                (1, 100) if result.is_ratio else (1, 0.01) if PERCENT in result.units else (1,)
            ):
                value, exact = abs(result.value) * shift, abs(result.exact) * shift
                if any(_is_written_as(number, one, rounded=True) for one in (value, exact)):
                    yield replace(_shifted(result, shift), exact=exact)

    def _shown(self, current: Quantity, number: Number, is_rough: bool) -> Quantity:
        place = last_significant(Reading(abs(number.digits), number.place))
        place = place if is_rough else number.place
        shown = -number.digits if number.bracketed else number.digits
        for way in self._restated(current, number):
            low, high = sorted((way.value, way.exact))
            miss = max(low - shown, shown - high, 0)
            is_rounded = miss <= place * HALF and (shown or abs(way.value) < 1e-9 or place < 1)
            if is_rounded or (number.place < 1 and miss <= abs(shown) * _SLIP):
                self.results.append(way)
                self.results.append(replace(way, value=shown if is_rounded else way.value))
                return way
        is_share = number.unit == PERCENT and abs(current.value * 10) < abs(number.digits)
        right = f"{current.value * 100:.6g}%" if is_share else f"{current.value:.8g}"
        raise BadWorking(f"comes to {right}, not {shown:.12g}{PERCENT * (number.unit == PERCENT)}")

    def _restated(self, current: Quantity, number: Number) -> Iterator[Quantity]:
        """The value as it is, and in the unit or at the scale that the next side names."""
        yield current
        if number.unit in (PERCENT, POINTS) and (current.is_ratio or abs(current.value) < 1):
            yield _shifted(current, 100)
        if number.unit == BASIS_POINTS:
            for shift in (1e2, 1e4):
                yield replace(
                    _shifted(current, shift), units=frozenset({BASIS_POINTS}), is_ratio=False
                )
        if PERCENT in current.units and number.unit != PERCENT and number.place < 0.1:
            yield _shifted(current, 0.01)
        for scale in current.scales:
            if scale != number.scale:
                shift = scale / number.scale
                value, exact = current.value * shift, current.exact * shift
                yield replace(current, value=value, exact=exact, scales=frozenset({number.scale}))
        for unit in current.units:
            if size := conversions(unit).get(number.unit):
                value, exact = current.value * size, current.exact * size
                yield replace(current, value=value, exact=exact, units=frozenset({number.unit}))

    def _continued(self, current: Quantity, side: Side, style: _Style) -> Quantity:
        """A further side equals the last, or carries on from it: "1 / 4 = 0.25 * 100 = 25"."""
        following = self._value(side, style)
        values = (following.value, following.value / 100, numbers_of(side.term)[0].digits)
        place = min(number.place for number in numbers_of(side.term))
        slack = max(abs(current.value) * _SAME_SIDE, place if place < 1 else 0)
        if all(abs(abs(value) - abs(current.value)) > slack for value in values):
            raise BadWorking(f'comes to {current.value:.8g}, not "{side.text}"')
        return following


def _is_label(side: Side, rest: Sequence[Side]) -> bool:
    """Such as "Revenue 2019" or "(2019 stock + 2018 stock) / 2", before the real numbers."""
    if not re.search(r"[^\W\dx]", side.text):
        return False
    if number := side.number:
        return any(other.computes for other in rest) or not (number.unit or number.scale > 1)
    is_formula = all(is_year(Reading(n.digits)) or n.digits <= 365 for n in numbers_of(side.term))
    return is_formula and any(other.computes for other in rest)


def _states_a_factor(sides: Sequence[Side]) -> bool:
    """Such as "1 ft = 0.3048 m"."""
    one, other = sides[0].number, sides[-1].number
    if not (one and other and one.digits == 1 and len(sides) == 2):
        return False
    return math.isclose(conversions(one.unit).get(other.unit, -1), other.digits, rel_tol=0.005)


def _factor(number: Number, style: _Style) -> float:
    factor = 0.01 if style.fractions and number.unit == PERCENT else 1.0
    factor *= number.scale if style.scaled else 1
    return -factor if style.negatives and number.bracketed else factor


def _is_written_as(number: Number, value: float, rounded: bool) -> bool:
    if math.isclose(number.digits, value, rel_tol=1e-12):
        return True
    # With one digit, or two and no decimals, a number is near too many others.
    has_digits = number.digits / number.place >= (10 if number.place < 1 else 100)
    return rounded and has_digits and abs(number.digits - value) <= number.place * HALF


def _shifted(result: Quantity, shift: float) -> Quantity:
    """A ratio as a percentage, or the other way round."""
    if shift == 1:
        return result
    is_up = shift > 1
    return replace(
        result,
        value=result.value * shift,
        exact=result.exact * shift,
        units=frozenset({PERCENT if is_up else TIMES}),
        scales=frozenset({1}),
        is_ratio=not is_up,
        constants=result.constants - {100},
    )
