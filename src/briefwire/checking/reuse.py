"""Finds the statements whose worked results another statement uses."""

from collections.abc import Iterator, Sequence

from briefwire.checking.amounts import HALF, last_significant
from briefwire.checking.equations import Number, equations_in, numbers_of
from briefwire.checking.figures import Reading, figures_in
from briefwire.checking.spelling import normal
from briefwire.checking.units import PERCENT, POINTS
from briefwire.text.dates import take_dates

Worked = tuple[str, Sequence[str]]
"""A statement's text and its working."""

_CONSTANTS = (0, 1, 2, 12, 100, 365, 1000)


def leaned_on(text: str, working: Sequence[str], others: Sequence[Worked]) -> list[int]:
    """The indexes of the others whose results this one uses without working them out.

    With them come those that they lean on in turn, in an order in which their working can be
    put in front of this one's. Of several with the same result, the first is taken.
    """
    results = [[n for line in lines for n in _read(line)[1]] for _, lines in others]
    order: list[int] = []
    seen: set[int] = set()

    def visit(wanted: Iterator[Reading]) -> None:
        for reading in wanted:
            holders = [at for at, found in enumerate(results) if _is_among(reading, found)]
            if holders and seen.isdisjoint(holders):
                seen.add(holders[0])
                visit(_borrowed("", others[holders[0]][1]))
                order.append(holders[0])

    visit(_borrowed(text, working))
    return order


def _borrowed(text: str, working: Sequence[str]) -> Iterator[Reading]:
    own: list[Number] = []
    for line in working:
        operands, results = _read(line)
        for number in operands:
            reading = Reading(abs(number.digits), number.place, number.scale, number.unit)
            if reading.digits not in _CONSTANTS and not _is_among(reading, own):
                yield reading
        own += results
    # Read as German, a number has the values that it has with either decimal mark.
    for figure in figures_in(take_dates(normal(text), "en")[1], "de"):
        readings = figure.readings if figure.numeral[0].isdigit() else ()
        if figure.hedge:
            readings = tuple(r._replace(place=last_significant(r)) for r in readings)
        if not any(_is_among(reading, own) for reading in readings):
            yield from readings


def _read(line: str) -> tuple[list[Number], list[Number]]:
    """The numbers that a line starts from and those that it arrives at, by either decimal mark."""
    operands: list[Number] = []
    results: list[Number] = []
    for chain in (*equations_in(line, english=True), *equations_in(line, english=False)):
        first = next((at for at, side in enumerate(chain) if side.computes), len(chain))
        operands += (n for side in chain[: first + 1] for n in numbers_of(side.term))
        results += (side.number for side in chain[first:] if side.number)
    return operands, results


def _is_among(reading: Reading, results: Sequence[Number]) -> bool:
    shifts = [1.0]
    if reading.unit in (PERCENT, POINTS):
        shifts.append(100)
    if reading.scale > 1:
        shifts += [1e-3, 1e-6, 1e-9, 1e3]
    # A lone digit with no unit is near too many results.
    may_round = reading.unit or reading.scale > 1 or reading.digits >= 10 * reading.place
    slack = reading.place * HALF if may_round and reading.digits else 1e-9
    return any(
        abs(abs(result.digits) * shift - reading.digits) <= slack
        for result in results
        for shift in ([*shifts, 0.01] if result.unit == PERCENT and reading.place < 0.1 else shifts)
    )
