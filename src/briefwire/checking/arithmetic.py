"""Recomputing the working behind a derived figure, such as "90 / 30 = 3"."""

import ast
import math
import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from briefwire.checking.figures import Figure, Reading, same_amount
from briefwire.checking.units import PERCENT, POINTS, TIMES, factors

_OPERATIONS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_SIGNS = str.maketrans("×x÷−–≈", "**/--=", "$€£¥₹%")
_EQUATION = re.compile(r"([0-9.+*/() -]{3,160})= *(-?[0-9]{1,18}(?:\.([0-9]{1,12}))?) *")
# A month of 30 days and a gigabyte of 1,024 megabytes are near enough.
_FACTOR_TOLERANCE = 0.025
_ROUNDING = 0.05
_MOST_USES = 2
_DAYS_IN_A_YEAR = 365


class BadWorking(ValueError):
    """Why a line of working proves nothing."""


@dataclass
class Result:
    """A recomputed value, with the units and scales that it may be stated in."""

    value: float = 0.0
    shown: float = 0.0
    """As the line rounds it."""
    units: set[str] = field(default_factory=set)
    scales: set[int] = field(default_factory=set)

    def gives(self, figure: Figure) -> bool:
        return any(
            same_amount(reading, figure.hedge, abs(value) * scale)
            for reading in figure.readings
            for value in (self.value, self.shown)
            for scale in self._scales_for(reading.unit)
        )

    def _scales_for(self, unit: str) -> set[int]:
        as_it_is = self.scales if not unit or unit in self.units else set()
        # A quotient of 0.25 is also 25%.
        return as_it_is | {100} if unit == PERCENT and TIMES in self.units else as_it_is


def recompute(
    working: Sequence[str], quoted: Sequence[Reading], stated: Sequence[Reading]
) -> list[Result]:
    """The result of each line, which later lines may use. Raises `BadWorking`."""
    results, known = [], list(quoted)
    stated_units = {unit for reading in stated for unit in (reading.unit, reading.per) if unit}
    for line in working:
        try:
            result = _Line(known, stated_units).solve(line)
        except BadWorking as problem:
            raise BadWorking(f'the working "{line[:80]}" {problem}') from None
        results.append(result)
        known += [
            Reading(result.shown, scale=scale, unit=unit)
            for scale in sorted(result.scales)
            for unit in sorted(result.units) or [""]
        ]
    return results


class _Line:
    """Evaluates one equation. A constant is allowed only in the role that it plays in a
    percentage, an average or a conversion, or any figure could be built from constants."""

    def __init__(self, known: Sequence[Reading], stated_units: set[str]) -> None:
        self._known = known
        self._stated_units = stated_units
        self._result = Result()
        self._uses: Counter[float] = Counter()
        self._operands: list[tuple[float, ast.BinOp]] = []

    def solve(self, line: str) -> Result:
        plain = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", line.translate(_SIGNS)).replace(",", ".")
        equation = _EQUATION.fullmatch(plain)
        try:
            tree = ast.parse(equation[1].strip(), mode="eval").body if equation else None
            if not equation or not isinstance(tree, ast.BinOp):
                raise SyntaxError
            value = self._value(tree, tree)
        except SyntaxError:
            raise BadWorking('is not an equation like "90 / 30 = 3"') from None
        except ZeroDivisionError:
            raise BadWorking("divides by zero") from None
        self._justify_constants()
        shown = float(equation[2])
        half_a_place = 0.500001 * 10.0 ** -len(equation[3] or "")
        if not abs(shown - value) <= min(half_a_place, abs(value) * _ROUNDING + 1e-9):
            raise BadWorking(f"comes to {value:.6g}")
        self._result.value, self._result.shown = value, shown
        return self._result

    def _value(self, node: ast.expr, parent: ast.BinOp) -> float:
        match node:
            case ast.BinOp(left, op, right) if type(op) in _OPERATIONS:
                value = _OPERATIONS[type(op)](self._value(left, node), self._value(right, node))
                if isinstance(op, ast.Div):
                    self._result.units.add(TIMES)
                    self._result.scales.add(1)
                return value
            case ast.UnaryOp(ast.USub(), operand):
                return -self._value(operand, parent)
            case ast.Constant(int() | float() as number):
                return self._operand(float(number), parent)
        raise SyntaxError

    def _operand(self, number: float, parent: ast.BinOp) -> float:
        found = [r for r in self._known if number == r.digits or math.isclose(number, r.value)]
        self._operands.append((number, parent))
        if not found:
            return number
        self._uses[number] += 1
        if self._uses[number] > max(_MOST_USES, len(found)):
            raise BadWorking(f"uses {number:g} over and over")
        self._result.units.update(unit for r in found for unit in (r.unit, r.per) if unit)
        self._result.scales.update(r.scale if number == r.digits else 1 for r in found)
        if PERCENT in self._result.units:
            self._result.units.add(POINTS)
        return number

    def _justify_constants(self) -> None:
        quoted_units = frozenset(self._result.units)
        numbers = [number for number, _ in self._operands]
        for number, parent in self._operands:
            unit = self._unit_made_by(number, parent, quoted_units)
            justified = unit and self._uses and numbers.count(number) == 1
            if number not in self._uses and not justified:
                raise BadWorking(f"uses {number:g}, which is not in the evidence")
            self._result.units |= {unit} - {""}

    def _unit_made_by(self, number: float, parent: ast.BinOp, quoted: frozenset[str]) -> str:
        scaling = isinstance(parent.op, ast.Mult | ast.Div)
        on_a_ratio = TIMES in quoted or any(map(_is_ratio, (parent.left, parent.right)))
        if number == 100 and isinstance(parent.op, ast.Mult) and on_a_ratio:
            return PERCENT
        if number == 100 and isinstance(parent.op, ast.Sub | ast.Div) and PERCENT in quoted:
            return PERCENT
        if number == 1 and not scaling and on_a_ratio:
            return TIMES
        if isinstance(parent.op, ast.Div) and number == _count_added(parent.left) > 1:
            return min(quoted - {TIMES}, default=TIMES)  # An average.
        if number == _DAYS_IN_A_YEAR and scaling and TIMES in quoted:
            return "day"
        for unit in sorted(self._stated_units):
            ratios = (factor for other in quoted for factor in factors(other, unit))
            converts = any(math.isclose(number, r, rel_tol=_FACTOR_TOLERANCE) for r in ratios)
            if converts and (scaling or number == 32):
                return unit
        return ""


def _count_added(node: ast.expr) -> int:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _count_added(node.left) + _count_added(node.right)
    return 1


def _is_ratio(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(left, op, right):
            return isinstance(op, ast.Div) or _is_ratio(left) or _is_ratio(right)
        case ast.Constant(float() as number):
            return number < 2
    return False
