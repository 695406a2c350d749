"""Finds the figures in a text, and says when two of them agree."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal, NamedTuple

from briefwire.checking import numerals
from briefwire.checking.units import PERCENT, SCALE, TIMES, UNIT, scale_named, units_named

Hedge = Literal["", "about", "over", "under"]

_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_MULTIPLES = {"twi": 2, "dou": 2, "tri": 3, "qua": 4}
_RATIO = (
    rf"\b(?:(?:a|one|two|three|four|nine)[- ](?:{'|'.join(_PARTS)})(?:s|(?<=one-third)|(?= of))"
    r"|half(?!-)|halv(?:ed|es|ing)|twice|(?:doubl|tripl|quadrupl)(?:ed|es|ing|e(?= th)))\b"
)
_TAIL = re.compile(
    rf"(?:\+?[ -]?(?P<scale>{SCALE}))?(?:\+?[ -]?(?![$€£¥₹][0-9])(?P<unit>{UNIT}))?"
    rf"(?:(?: ?/ ?| per | an? | each )(?:(?:user|seat) ?(?:/|per) ?)?(?P<per>{UNIT}))?",
    re.IGNORECASE,
)
_HEAD = re.compile(
    r"(?P<minus>(?<![\w%).–-])[-–])?"
    r"(?:(?:us)?(?P<unit>[$€£¥₹]|百分之|\b(?:usd|eur|gbp|jpy|inr)) ?)?\Z",
    re.IGNORECASE,
)
_HEDGES: dict[Hedge, str] = {
    "about": "about|around|roughly|approximately|some|circa|estimated|close to|etwa|rund|environ"
    "|unos|cerca de|ongeveer|khoảng|около|~|≈|约|約",
    "over": "over|above|more than|at least|exceeds|exceeded|exceeding|über|mehr als|plus de|más de"
    "|mais de|hơn|超过",
    "under": "nearly|almost|under|below|less than|fewer than|knapp|près de|casi|quase|gần|近",
}
_YEARS = re.compile(r"(19|20)\d\d[-–/]\d\d")
_RANGE = re.compile(r" ?(?:[-–—/,±]|,? ?(?:to|and|or|vs\.?|versus|bis|à)) ?[$€£¥₹]?")

_EXACT = 1e-15
_ROUNDING = 0.05
_HEDGED_ROUNDING = 0.15
_SOURCES = re.compile(
    r" (?:\w+ )?(?:sources|studies|trials|papers|reports|reviews|reviewers|accounts|analyses)\b"
)


class Reading(NamedTuple):
    """One meaning of a figure: "5m" is five million, or five metres."""

    digits: float
    place: float = 1
    """The size of the last digit written."""
    scale: int = 1
    unit: str = ""
    per: str = ""

    @property
    def value(self) -> float:
        return self.digits * self.scale


@dataclass(frozen=True)
class Figure:
    numeral: str
    start: int
    end: int
    """After its scale and unit."""
    readings: tuple[Reading, ...]
    """Empty for a version or a long identifier, which matches only itself."""
    lead: str = ""
    """The words just before it."""
    negative: bool = False

    @cached_property
    def hedge(self) -> Hedge:
        for hedge, words in _HEDGES.items():
            if re.search(rf"(?<![a-z])(?:{words}) ?\Z", self.lead, re.IGNORECASE):
                return hedge
        return ""


def figures_in(text: str, language: str) -> list[Figure]:
    """The figures of a text that is in `normal` form, in order."""
    found: list[Figure] = []
    for match in _numbers(language).finditer(text):
        # In "a 30 second delay" the unit is no ordinal.
        if not found or match.start() >= found[-1].end:
            found.append(_figure(match, language))
    for n in range(len(found) - 1, 0, -1):
        if between := _RANGE.fullmatch(text, found[n - 1].end, found[n].start):
            found[n - 1], found[n] = _as_range(found[n - 1], between[0], found[n])
    return found


@cache
def _numbers(language: str) -> re.Pattern[str]:
    kinds = {"digits": numerals.IN_DIGITS, "han": numerals.IN_HAN}
    if words := numerals.words_of(language):
        kinds["word"] = rf"\b(?:{'|'.join(words)})\b"
    if language == "en":
        # In ASCII only, or ignoring case would let a dotless "ı" pass for an "i".
        kinds |= {"ratio": f"(?a:{_RATIO})", "english": f"(?a:{numerals.IN_ENGLISH})"}
    named = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
    # Trying every number word inside every other word is most of the cost.
    return re.compile(rf"(?:(?<![a-z])|(?![a-z]))(?=[\w.])(?:{named})", re.IGNORECASE)


def _figure(match: re.Match[str], language: str) -> Figure:
    text, (start, end) = match.string, match.span()
    head = _HEAD.search(text, max(0, start - 5), start)
    tail = _TAIL.match(text, end)
    assert head and tail  # Both patterns match an empty string.
    if match.lastgroup == "ratio":
        return Figure(match[0], start, end, _ratio(match[0].casefold()), "about")
    lead = text[max(0, head.start() - 16) : head.start()]
    per = units_named(tail["per"])[0] if tail["per"] else ""
    readings = [
        Reading(digits, place, scale, unit, per)
        for digits, place in _values(match, language)
        for scale, unit in _measures(head["unit"], tail)
    ]
    return Figure(match[0], start, tail.end(), tuple(readings), lead, bool(head["minus"]))


def _values(match: re.Match[str], language: str) -> Sequence[tuple[float, float]]:
    if match.lastgroup == "digits":
        return numerals.from_digits(match[0], english=language == "en")
    if match.lastgroup == "han":
        return [(numerals.from_han(match[0]), 1)]
    if match.lastgroup == "word":
        return [(numerals.words_of(language).get(match[0].lower(), 0), 1)]
    return [(numerals.from_english(match[0]), 1)]


def _measures(unit_before: str | None, tail: re.Match[str]) -> list[tuple[int, str]]:
    scale = scale_named(tail["scale"]) if tail["scale"] else 1
    spelling = unit_before or tail["unit"]
    if not spelling and tail["scale"] in ("m", "ms"):
        return [(1, tail["scale"])] + [(scale, "")] * (tail["scale"] == "m")
    return [(scale, unit) for unit in (units_named(spelling) if spelling else ("",))]


def _ratio(words: str) -> tuple[Reading, ...]:
    if words[:3] in _MULTIPLES:
        return (Reading(_MULTIPLES[words[:3]], unit=TIMES),)
    share = 0.5
    if not words.startswith("hal"):
        count, part = re.split("[- ]", words)
        share = numerals.from_english(count) / _PARTS.get(part.removesuffix("s"), 1)
    return (Reading(share * 100, 5, unit=PERCENT), Reading(share, 0.05))


def _as_range(low: Figure, between: str, high: Figure) -> tuple[Figure, Figure]:
    """In "$5-10 million" each end also has the scale and unit of the other; "2019-20" is 2020."""
    if not low.readings or not high.readings:
        return low, high
    first, last = low.readings[0], high.readings[0]
    scale = last.scale if first.scale == 1 and first.digits <= last.digits else first.scale
    lower = first._replace(scale=scale, unit=first.unit or last.unit, per=first.per or last.per)
    upper = last._replace(unit=last.unit or first.unit)
    if _YEARS.fullmatch(low.numeral + between + high.numeral):
        upper = Reading(float(low.numeral[:2] + high.numeral))
    if (lower, upper) == (first, last):
        return low, high
    return (
        replace(low, readings=tuple(dict.fromkeys([*low.readings, lower]))),
        replace(high, readings=tuple(dict.fromkeys([*high.readings, upper]))),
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
