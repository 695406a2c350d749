"""Finding the dates in a text, so that "5 March" is not taken for any five and any March."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

_MONTHS = {
    "en": "January|Jan February|Feb March|Mar April|Apr May June|Jun July|Jul August|Aug"
    " September|Sept|Sep October|Oct November|Nov December|Dec",
    "de": "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre"
    " diciembre",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre"
    " dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro"
    " dezembro",
}
_YEAR = r"(?P<year>[12][0-9]{3})(?![0-9])"
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9])(?![0-9]|[.,:][0-9]{1,3}\b|%)(?:st|nd|rd|th|er)?"
_DAYS = rf"{_DAY}(?: ?(?:[-–&]|to|and) ?{_DAY})?"
_IN_DIGITS = [
    re.compile(rf"(?<![0-9])(?<![0-9][.,]){pattern}(?![0-9])")
    for pattern in (
        rf"{_YEAR}(?P<by>[-/.])(?P<month>[01]?[0-9])(?P=by)(?P<day>[0-3]?[0-9])",
        rf"(?P<day>[0-3]?[0-9])(?P<by>[-/.])(?P<month>[0-3]?[0-9])(?P=by){_YEAR}",
        rf"(?:{_YEAR} ?[年년] ?)?(?P<month>[01]?[0-9]) ?[月월](?: ?(?P<day>[0-3]?[0-9]) ?[日일])?",
    )
]
_BEFORE_A_MONTH = re.compile(
    r"\b(?:in|of|since|until|by|from|last|this|next|early|late|mid)[ -]\Z", re.I
)


class Day(NamedTuple):
    """A date, with 0 for a part that is not given."""

    year: int
    month: int
    day: int


class Mention(NamedTuple):
    text: str
    days: tuple[Day, ...]
    """All of these are meant, as both ends of "5-7 March" are."""
    swapped: tuple[Day, ...] = ()
    """What it means with day and month the other way round."""


def take_dates(text: str, language: str) -> tuple[list[Mention], str]:
    """The dates of a text that is in `normal` form, and the text with them blanked out."""
    found: list[Mention] = []

    def take(match: re.Match[str]) -> str:
        mention = _in_words(match, language) if "name" in match.re.groupindex else _in_digits(match)
        if mention is None:
            return match[0]
        found.append(mention)
        return "_" * len(match[0])

    for pattern in (*_IN_DIGITS, _spelt_out(language)):
        text = pattern.sub(take, text)
    return found, text


def knows_months(language: str) -> bool:
    return language in _MONTHS or language in ("zh", "ja", "ko")


def is_given(stated: Day, days: list[Day], years: frozenset[float]) -> bool:
    """Whether one of the days is the stated one. One with no year may borrow any of `years`."""
    return any(
        stated.month == day.month
        and stated.day in (0, day.day)
        and (stated.year in (0, day.year) or (not day.year and stated.year in years))
        for day in days
    )


@cache
def _month_numbers(language: str) -> dict[str, int]:
    def spellings(names: str) -> Iterator[str]:
        for name in names.split("|"):
            yield from (name, name.capitalize(), name.upper())

    months = _MONTHS.get(language, _MONTHS["en"]).split()
    return {name: n for n, names in enumerate(months, 1) for name in spellings(names)}


@cache
def _spelt_out(language: str) -> re.Pattern[str]:
    return re.compile(
        rf"\b(?:(?<![0-9][.,:])(?P<before>{_DAYS})\.?[ -](?:of |de )?)?"
        rf"(?P<name>{'|'.join(_month_numbers(language))})\b"
        rf"(?(before)|(?:\.? (?:the )?(?P<after>{_DAYS})\b)?)(?:\.?,?[ -](?:of |de )?{_YEAR})?"
    )


def _in_words(match: re.Match[str], language: str) -> Mention | None:
    days = [int(day) for day in re.findall("[0-9]+", match["before"] or match["after"] or "")]
    # Alone, "May" and "March" are as likely a verb or a name.
    led_in = _BEFORE_A_MONTH.search(match.string, max(0, match.start() - 8), match.start())
    if not (days or match["year"] or led_in):
        return None
    year, month = int(match["year"] or 0), _month_numbers(language)[match["name"]]
    return Mention(match[0], tuple(Day(year, month, day) for day in days or [0]))


def _in_digits(match: re.Match[str]) -> Mention:
    year, month, day = (int(match[part] or 0) for part in ("year", "month", "day"))
    either_way = match.start("year") > match.start("month")
    return Mention(match[0], (Day(year, month, day),), (Day(year, day, month),) * either_way)
