"""Finds the figures in a text, each with its sign, scale and unit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal, NamedTuple

from briefwire.checking import numerals
from briefwire.checking.units import (
    BASIS_POINTS,
    CENTS,
    FIRST_SCALE,
    FIRST_UNIT,
    PERCENT,
    POINTS,
    SCALE,
    TIMES,
    UNIT,
    scale_named,
    units_named,
)

Hedge = Literal["", "about", "over", "under"]

_PARTS = {"third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_MULTIPLES = {"twi": 2, "dou": 2, "tri": 3, "qua": 4}
_RATIO = (
    rf"\b(?:(?:a|one|two|three|four|nine)[- ](?:{'|'.join(_PARTS)})(?:s|(?<=one-third)|(?= of))"
    r"|half(?!-)|halv(?:ed|es|ing)|twice|(?:doubl|tripl|quadrupl)(?:ed|es|ing|e(?= th)))\b"
)
_MINUS = r"(?P<minus>(?:(?<![\w%).–-])|(?<=\band))[-–])?"
_FIRST_HEAD = re.compile(
    rf"{_MINUS}(?:(?:us)?(?P<unit>[$€£¥₹]|百分之|\b(?:usd|eur|gbp|jpy|inr)) ?)?\Z", re.IGNORECASE
)
_HEAD = re.compile(
    rf"{_MINUS}(?:(?:us)?(?P<unit>[$€£¥₹]|百分之|\b(?:usd|eur|gbp|jpy|inr|cny|rmb))"
    r" ?(?:\( ?|-)?)?\Z",
    re.IGNORECASE,
)
_OPENS = re.compile(r"\( ?(?:(?:US)?[$€£¥₹] ?)?\Z")
_CLOSES = re.compile(rf" ?\)(?= ?(?:%|(?:{SCALE})))", re.IGNORECASE)
_NAMES_A_YEAR = re.compile(r"(?:[FC]Y ?|(?:\b[Ff]iscal|'s|s'|\b[Ii]ts|\b[Tt]he) )(?:19|20)\d\d\Z")
_SHORT_YEAR = re.compile(r"(?:\b(?:[FC]Y|GJ|[Ff]iscal) ?'?|(?<!\w)')\Z")
_HEDGES: dict[Hedge, str] = {
    "about": "about|around|roughly|approximately|some|circa|estimated|close to|etwa|rund|environ"
    "|ca\\.|ungefähr|gut|fast|approx\\.?|aproximadamente|alrededor de"
    "|unos|cerca de|ongeveer|khoảng|около|~|≈|约|約",
    "over": "over|above|more than|at least|exceeds|exceeded|exceeding|über|mehr als|plus de|más de"
    "|mais de|hơn|超过",
    "under": "nearly|almost|under|below|less than|fewer than|knapp|près de|casi|quase|gần|近",
}
_YEARS = re.compile(r"(19|20)\d\d[-–/]\d\d")
_RANGE = re.compile(r" ?(?:[-–—/,±]|,? ?(?:to|and|or|vs\.?|versus|bis|à)) ?[$€£¥₹]?")

_SOURCES = re.compile(
    r" (?:\w+ )?(?:sources|studies|trials|papers|reports|reviews|reviewers|accounts|analyses)\b"
)


class Reading(NamedTuple):
    """One meaning of a figure: "5m" is five million, or five metres."""

    digits: float
    place: float = 1
    """The size of the last digit written."""
    scale: float = 1
    unit: str = ""
    per: str = ""

    @property
    def value(self) -> float:
        return self.digits * self.scale


class Cell(NamedTuple):
    """Where in a table a figure stands."""

    row: str
    label: str
    column: str
    scale: str = ""
    """The words that give its scale, if it has none of its own."""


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
    bracketed: bool = False
    """As accounts print what is negative."""
    written: str = ""
    """With its sign, currency, scale and unit."""
    cell: Cell | None = None

    @cached_property
    def is_year(self) -> bool:
        if not re.fullmatch(r"(?:1[5-9]|20)?[0-9]{2}", self.numeral):
            return False
        year = full_year(self.numeral)
        return any(r.value == year and r.unit in ("", "year") for r in self.readings)

    @cached_property
    def hedge(self) -> Hedge:
        for hedge, words in _HEDGES.items():
            if re.search(rf"(?<![a-z])(?:{words}) ?\Z", self.lead, re.IGNORECASE):
                return hedge
        return ""


def figures_in(text: str, language: str, first_edition: bool = False) -> list[Figure]:
    """The figures of a text that is in `normal` form, in order."""
    found: list[Figure] = []
    for match in _numbers(language).finditer(text):
        # In "a 30 second delay" the unit is no ordinal.
        if not found or match.start() >= found[-1].end:
            found.append(_figure(match, language, first_edition))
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


@cache
def _tail(first_edition: bool) -> re.Pattern[str]:
    scale, unit = (FIRST_SCALE, FIRST_UNIT) if first_edition else (SCALE, UNIT)
    # As in "5 Mio. Euro" and "5 millions de dollars".
    link = "" if first_edition else r"(?:(?<=mio|mrd|tsd|mln|mld)\.| d[ei]\b| d')?"
    return re.compile(
        rf"(?:\+?[ -]?(?P<scale>{scale}))?"
        rf"(?:(?(scale){link})\+?[ -]?(?![$€£¥₹][0-9])(?P<unit>{unit}))?"
        rf"(?:(?: ?/ ?| per | an? | each )(?:(?:user|seat) ?(?:/|per) ?)?(?P<per>{unit}))?",
        re.IGNORECASE,
    )


def _figure(match: re.Match[str], language: str, first_edition: bool) -> Figure:
    text, (start, end) = match.string, match.span()
    if match.lastgroup == "ratio":
        return Figure(match[0], start, end, _ratio(match[0].casefold()), "about", written=match[0])
    head = (_FIRST_HEAD if first_edition else _HEAD).search(text, max(0, start - 6), start)
    opens = _OPENS.search(text, max(0, start - 6), start)
    closes = _CLOSES.match(text, end) if opens and not first_edition else None
    tail = _tail(first_edition).match(text, closes.end() if closes else end)
    assert head and tail  # Both patterns match an empty string.
    pers = units_named(tail["per"], first_edition) if tail["per"] else ("",)
    readings = [
        Reading(digits, place, scale, unit, pers[0])
        for digits, place in _values(match, language)
        for scale, unit in _measures(head["unit"], tail, first_edition)
    ]
    readings += [other for reading in readings for other in _equivalents(reading)]
    if (
        len(match[0]) == 2
        and match[0].isdigit()
        and _SHORT_YEAR.search(text[max(0, start - 8) : start])
    ):
        readings.append(Reading(full_year(match[0])))
    if match[0].isdigit() and _NAMES_A_YEAR.search(text, max(0, start - 8), end):
        readings.append(Reading(float(match[0])))  # "FY2020 days payable" is no count of days.
    bracketed = bool(opens) and (bool(closes) or text.startswith((")", " )"), tail.end()))
    begins = min(head.start(), opens.start()) if opens and bracketed else head.start()
    return Figure(
        match[0],
        start,
        tail.end(),
        tuple(dict.fromkeys(readings)),
        lead=text[max(0, head.start() - 16) : head.start()],
        negative=bool(head["minus"]) or head[0].endswith("-"),
        bracketed=bracketed,
        written=text[begins : tail.end()] + ")" * (bracketed and not closes),
    )


def full_year(digits: str) -> int:
    year = int(digits)
    return year if year >= 100 else year + (2000 if year < 70 else 1900)


def _equivalents(reading: Reading) -> Iterator[Reading]:
    hundredths = reading._replace(digits=reading.digits / 100, place=reading.place / 100)
    if reading.unit == BASIS_POINTS:
        yield from (hundredths._replace(unit=unit) for unit in (POINTS, PERCENT))
    if reading.unit == CENTS:
        yield from (hundredths._replace(unit=unit) for unit in "$€")
        yield reading._replace(unit="")


def _values(match: re.Match[str], language: str) -> Sequence[tuple[float, float]]:
    if match.lastgroup == "digits":
        return numerals.from_digits(match[0], english=language == "en")
    if match.lastgroup == "han":
        return [(numerals.from_han(match[0]), 1)]
    if match.lastgroup == "word":
        return [(numerals.words_of(language).get(match[0].lower(), 0), 1)]
    return [(numerals.from_english(match[0]), 1)]


def _measures(
    unit_before: str | None, tail: re.Match[str], first_edition: bool
) -> list[tuple[int, str]]:
    scale = scale_named(tail["scale"]) if tail["scale"] else 1
    spelling = unit_before or tail["unit"]
    if not spelling and tail["scale"] in ("m", "ms"):
        return [(1, tail["scale"])] + [(scale, "")] * (tail["scale"] == "m")
    return [(scale, unit) for unit in (units_named(spelling, first_edition) if spelling else ("",))]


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
