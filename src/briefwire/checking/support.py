"""Whether each figure of a statement has support: in a quote, the working or the question."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from briefwire.checking import numerals
from briefwire.checking.amounts import agrees, is_bound
from briefwire.checking.arithmetic import Given, gives, recompute
from briefwire.checking.figures import Figure, Reading, figures_in, is_wording
from briefwire.checking.grounds import Ground
from briefwire.checking.periods import wrong_year, years_in
from briefwire.checking.quantities import BadWorking, Quantity
from briefwire.checking.rows import scales_noted
from briefwire.checking.signs import is_negative, keeps_result_sign, keeps_sign
from briefwire.checking.units import ANY, CURRENCIES, PERCENT, PERIODS, TIMES, units_in
from briefwire.text.dates import knows_months
from briefwire.text.shorten import shorten
from briefwire.text.terms import terms

_DECADE = re.compile(r"[12][0-9]{2}0'?s\b")
_PER = re.compile(
    r"\b(?:(?:divided|multiplied) by|per|every|each|pro|je|par|pour|por|cada|ogni) \Z|/ ?\Z",
    re.IGNORECASE,
)
_AFTER_AN_OPERATOR = re.compile(r"(?:[*×÷/=^] ?| [-+x] )[($€£¥₹]*\Z")
_BEFORE_AN_OPERATOR = re.compile(r"\)? ?(?:[+*×÷/=]|[-x] )")
_PERIOD_WORDS = {
    "year": "annu|year",
    "quarter": "quarter|Q[1-4]",
    "month": "month",
    "week": "week",
    "day": r"da(?:y|ily)|\bD[A-Z]{2}\b|cycle",
    "hour": "hour",
}
_DOUBTS = re.compile(
    r"n't\b|\b(?:not?|nor|claim\w*|false|wrong|incorrect|rather|instead|than|above|below|under|over"
    r"|exceed\w*|short|if|assum\w+|would|target|threshold|question|asked|nicht|kein\w*|statt|als"
    r"|behaupt\w+|falsch|wenn|über|unter|pas|non|não|niet)\b",
    re.IGNORECASE,
)
_IS = re.compile(r"(?:\A|\b(?:was|were|is|are|totall?ed|reached|betrug\w*|bei) )\Z", re.IGNORECASE)
_COMPARED = re.compile(r" (?:as|more|less|\w{3,}er)\b")
_AGAINST = re.compile(r"(?:\b(?:above|below|under|over|than|every|each|per|the|unter|über) |\d:)\Z")
_LARGEST_WORD = 12
_MOST_SHOWN = 3


@dataclass(frozen=True)
class Claim:
    """A statement, with all that it may rest on."""

    text: str
    rest: str
    """The text with its dates and links blanked out."""
    grounds: Sequence[Ground]
    language: str
    working: Sequence[str] = ()
    asked: Ground = Ground("")  # noqa: RUF009
    label: str = ""
    is_judged: bool = True
    """Whether a model reads it next, which can tell "two studies" from a quoted two."""

    def faults(self) -> Iterator[str]:
        try:
            results = self._results()
        except BadWorking as bad:
            results = []
            yield str(bad)
        for figure in self._figures:
            if problem := self._problem(figure, results):
                name = self.text[figure.start : figure.end] if self._lax else figure.written
                yield f'the figure "{name}" {problem}'

    @cached_property
    def _lax(self) -> bool:
        return any(ground.first_edition for ground in self.grounds)

    @cached_property
    def _whole(self) -> str:
        return f"{self.text} {self.label}"

    @cached_property
    def _figures(self) -> list[Figure]:
        sources = len({ground.url for ground in self.grounds})
        found = figures_in(self.rest, self.language, self._lax)
        return [
            self._as_labelled(figure, found)
            for figure in found
            if not is_wording(figure, self.rest, sources) and not self._is_the_judges(figure)
        ]

    def _is_the_judges(self, figure: Figure) -> bool:
        """A share or a small count in words is mostly the writer's own reading: "won twice"."""
        if not self.is_judged or figure.numeral[-1].isdigit():
            return False
        reading = figure.readings[0]
        if figure.numeral.lower() in numerals.ORDINALS or figure.lead == "about":
            return True
        if reading.scale > 1 or reading.digits > _LARGEST_WORD:
            return False
        if reading.unit in PERIODS:
            return all(r.unit != reading.unit for f in self._quoted for r in f.readings)
        is_worked = self.working and _COMPARED.match(self.text, figure.end)
        return not reading.unit or (reading.unit == TIMES and not is_worked)

    def _as_labelled(self, figure: Figure, found: Sequence[Figure]) -> Figure:
        """A figure with no scale or unit of its own may have its label's, or its neighbours'."""
        scales: set[float] = {*scales_noted(self._whole)}
        if self._is_in_a_sum(figure) or not any(r.unit for r in figure.readings):
            scales |= {r.scale for other in found for r in other.readings}
        units = units_in(self.label) - PERIODS if self.label else set()
        labelled = [
            r._replace(scale=scale if r.scale == 1 else r.scale, unit=r.unit or unit)
            for r in figure.readings
            for scale in sorted(scales) or [1]
            for unit in sorted(units) or [""]
        ]
        # A cell that is only a number says no more than its label does.
        is_bare = not re.search(r"[^\W\d]", self.text) and not figure.is_year
        is_bound_to = is_bare and units & units_in(" ".join(re.findall(r"\(.*?\)", self.label)))
        kept = () if is_bound_to and not any(r.unit for r in figure.readings) else figure.readings
        return replace(figure, readings=tuple(dict.fromkeys([*kept, *labelled])))

    def _is_in_a_sum(self, figure: Figure) -> bool:
        before = self.text[: figure.start][-12:]
        is_after = _AFTER_AN_OPERATOR.search(before)
        return bool(is_after or _BEFORE_AN_OPERATOR.match(self.text, figure.end))

    @cached_property
    def _quoted(self) -> list[Figure]:
        return [figure for ground in self.grounds for figure in ground.figures]

    def _results(self) -> list[Quantity]:
        if not self.working:
            return []
        readings: list[Reading] = []
        for ground in (*self.grounds, self.asked):
            for figure in ground.figures:
                if not is_wording(figure, ground.text, sources=0):
                    readings += figure.readings
                    bare = (r for r in figure.readings if not r.unit and not figure.is_year)
                    lone = sorted(ground.lone_units - (PERIODS if figure.cell else set()))
                    readings += [r._replace(unit=unit) for r in bare for unit in lone]
        days = frozenset(day.day for g in (*self.grounds, self.asked) for day in g.days if day.day)
        english = self._lax or self.language in ("en", "zh", "ja", "ko")
        return recompute(self.working, Given(readings, days, self._lax), english)

    def _problem(self, figure: Figure, results: Sequence[Quantity]) -> str:
        objections = [self._objection(figure, *match) for match in self._matches(figure)]
        objections += [
            self._objection_to_result(figure, result)
            for result in results
            if gives(result, figure, self._lax)
        ]
        if "" in objections or self._needs_no_quote(figure, results):
            return ""
        if objections:
            return objections[0]
        if any(agrees(figure, given, None) for given in self.asked.figures):
            rival = self._rival(figure)
            return rival and f"is only in the question; the evidence has {rival}"
        return f"is not in the evidence{self._instead(figure, results)}"

    def _matches(self, figure: Figure) -> Iterator[tuple[Figure, Ground]]:
        for ground in self.grounds:
            implied = ground.implies if self.language == ground.language == "en" else None
            yield from ((q, ground) for q in ground.figures if agrees(figure, q, implied))
            scaled = (self._at_cited_scales(q, ground) for q in ground.figures)
            yield from ((q, ground) for q in scaled if q and agrees(figure, q, implied))

    def _at_cited_scales(self, quoted: Figure, ground: Ground) -> Figure | None:
        """A row with no scale may have that of another quote from its source. The judge decides."""
        if self._lax or not quoted.cell or quoted.cell.scale:
            return None
        others = (
            other for other in self.grounds if other is not ground and other.url == ground.url
        )
        scales = {scale for other in others for scale in scales_noted(other.passage)}
        readings = [r._replace(scale=s) for r in quoted.readings if r.scale == 1 for s in scales]
        return replace(quoted, readings=tuple(readings)) if readings else None

    def _objection(self, figure: Figure, quoted: Figure, ground: Ground) -> str:
        if self._lax:
            return "is not in the evidence" if figure.negative and not quoted.negative else ""
        if not keeps_sign(figure, self._whole, quoted, ground.text, self.language):
            sign = "not negative" if figure.negative else "negative: a loss or a fall"
            return f"has the wrong sign; the evidence has {_described(quoted)}, which is {sign}"
        if not quoted.cell or figure.is_year or self._is_in_a_sum(figure):
            return ""
        amounts = [f for f in self._figures if not f.is_year]
        if year := wrong_year(
            figure, self.text, amounts, quoted.cell, self.label or self.asked.text
        ):
            row = (f for f in ground.figures if f.cell and f.cell.row == quoted.cell.row)
            right = [f for f in row if f.cell and year in years_in(f.cell.column)]
            instead = f"; for {year} the row has {_described(right[0])}" if right else ""
            return f'stands under "{quoted.cell.column}", not {year}{instead}'
        return ""

    def _objection_to_result(self, figure: Figure, result: Quantity) -> str:
        if self._lax:
            return ""
        # Working often leaves out the sign of a loss, or subtracts the other way round.
        may_be_negative = result.has_difference or any(map(is_negative, self._quoted))
        is_signless = figure.negative and result.value > 0 and not may_be_negative
        if is_signless or not keeps_result_sign(figure, self._whole, result.value, self.language):
            return f"has the wrong sign; the working comes to {result.value:.6g}"
        is_money = all(reading.unit in CURRENCIES for reading in figure.readings)
        if is_money and abs(result.exact) in result.constants:
            return "is only a constant of its working"
        if result.needs and self.language == "en" and not result.needs & self._units_named:
            constants = " and ".join(f"{number:g}" for number in sorted(result.constants))
            return f"rests on working that uses {constants}, which is not in the evidence"
        return ""

    @cached_property
    def _units_named(self) -> set[str]:
        words = _PERIOD_WORDS.items()
        periods = {unit for unit, word in words if re.search(word, self._whole, re.IGNORECASE)}
        return units_in(self._whole) | periods

    def _needs_no_quote(self, figure: Figure, results: Sequence[Quantity]) -> bool:
        """Whether it follows from what is quoted, or is part of the method."""
        values = {reading.value for reading in figure.readings}
        units = {reading.unit for reading in figure.readings}
        if _DECADE.match(self.text, figure.start):
            decade = min(values)
            if any(0 <= value - decade < 10 for g in self.grounds for value in g.values):
                return True
        # In a language whose dates we cannot read, a day and a month look like figures.
        parts = {part for ground in self.grounds for day in ground.days for part in day if part}
        if not knows_months(self.language) and "" in units and values & parts:
            return True
        if values & years_in(self.label):
            return True
        is_method = _PER.search(figure.lead) or self._is_in_a_sum(figure)
        constants = {number for result in results for number in result.constants}
        if (is_method or units & PERIODS) and values & constants:
            return True
        if "year" in units and values & self._spans:
            return True
        # What a ratio is measured against: "below 1.0", "for every $1", "1 in 8".
        is_against = _AGAINST.search(figure.lead) or self.text.startswith(" in ", figure.end)
        if values == {1} and is_against and any(result.is_ratio for result in results):
            return True
        return any(
            is_bound(figure, mine, theirs.value)
            for quoted in self._quoted
            for theirs in quoted.readings
            for mine in figure.readings
            if mine.unit == theirs.unit and (mine.unit or quoted.cell)
        )

    @cached_property
    def _spans(self) -> set[int]:
        """The lengths of period that a table's columns cover, as in "3-year average"."""
        years = years_in(" ".join(f.cell.column for f in self._quoted if f.cell))
        return {b - a + both for a in years for b in years if b > a for both in (0, 1)}

    def _rival(self, figure: Figure) -> str:
        """A cited cell for which the statement puts the question's figure, if plainly so."""
        amounts = [f for f in self._figures if not f.is_year]
        if figure not in amounts or _DOUBTS.search(self.text):
            return ""
        stated = [q for f in amounts for q, _ in self._matches(f)]
        used = {quoted.cell.row for quoted in stated if quoted.cell}
        units = {reading.unit for reading in figure.readings}
        words = set(terms(self._whole))
        rivals = []
        for quoted in self._quoted:
            if not quoted.cell or quoted.cell.row in used or quoted.is_year:
                continue
            label = set(terms(quoted.cell.label.rpartition(" – ")[2])) - {"total", "net"}
            is_named = bool(label) and label <= words and not self.working
            is_all_it_says = len(amounts) == 1 and _IS.search(figure.lead)
            is_alike = {r.unit for r in quoted.readings} & {*units, ANY}
            if is_alike and (is_named or is_all_it_says):
                rivals.append(_described(quoted))
        return ", ".join(rivals[:_MOST_SHOWN])

    def _instead(self, figure: Figure, results: Sequence[Quantity]) -> str:
        if self._lax or not figure.readings:
            return ""
        digits = figure.readings[0].digits

        def distance(quoted: Figure) -> float:
            pairs = [(r.digits, digits) for r in quoted.readings]
            pairs += [(r.value, figure.readings[0].value) for r in quoted.readings]
            return min(abs(math.log1p(one) - math.log1p(other)) for one, other in pairs)

        alike = [q for q in self._quoted if q.readings and q.is_year == figure.is_year]
        is_share = figure.readings[0].unit == PERCENT
        alike = [q for q in alike if not is_share or any(r.unit == PERCENT for r in q.readings)]
        alike = alike or [q for q in self._quoted if q.readings and q.readings[0].digits == digits]
        nearest = list(dict.fromkeys(map(_described, sorted(alike, key=distance))))[:_MOST_SHOWN]
        has = f", which has {', '.join(nearest)}" if nearest else ""
        same = [r for q in alike for r in q.readings if r.digits == digits]
        if figure.readings[0].scale > 1 and same and all(r.scale == 1 for r in same):
            return f"{has}; nothing that is cited gives its scale"
        if results and not figure.is_year:
            return f"{has}; the working comes to {results[-1].exact:.8g}"
        return has


def _described(quoted: Figure) -> str:
    """As the source has it, with its scale and column."""
    cell = quoted.cell
    is_scaled = cell and cell.scale and cell.scale != cell.column
    scale = f" ({shorten(cell.scale.strip('()'), 60)})" if cell and is_scaled else ""
    column = f' under "{cell.column[:60]}"' if cell and cell.column else ""
    return f'"{quoted.written}"{scale}{column}'
