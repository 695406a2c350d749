"""Finding the figures in a text, each with all that it can mean."""

import re
from collections.abc import Sequence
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
