"""Whether a figure from a table is given to the year that its column is for."""

import re
from collections.abc import Sequence

from briefwire.checking.figures import Cell, Figure, full_year
from briefwire.checking.spelling import blanked
from briefwire.schemas.page import CELL_SEPARATOR
from briefwire.text.dates import take_dates

# Whether "Q4" is the three months to June depends on the company, so it is the judge's.
PART_OF_A_YEAR = re.compile(
    r"(?<![A-Za-z])(?:Q[1-4]|H[12])(?![\dA-EG-Za-z]|[.,]\d)|\b[1-4]Q(?![a-z])"
)
FISCAL = re.compile(r"\b(?:[FC]YE?|GJ)(?= ?'?\d)")

_YEAR = (
    r"(?:(?<![\d$€£¥])(?<!\d[.,])(?:19|20)\d\d|(?:(?<=[FC]Y)|(?<=[FC]Y[ '])|(?<=GJ))\d\d)"
    r"(?!\d|[.,]\d| ?(?:%|million|billion))"
)
_YEARS = re.compile(rf"({_YEAR})(?:[-–/](\d\d)(?![\d/-]))?")
_OF_A_REPORT = re.compile(r"(?:'s)? (?:form |annual report|report|filing|10-[KQ])", re.IGNORECASE)
_WHEN = (
    r"(?:the|end|of|fiscal|financial|full|calendar|year|ended|ending|year-end|jahr|ende"
    r"|geschäftsjahr|l'exercice|Q[1-4]|[A-Z][a-zä]{2,8}\.? \d\d?,|\d\d?\.? [A-Z][a-zä]{2,8})"
)
_JUST_AFTER = re.compile(
    rf"\)?(?: \((?=[^():]*\))| (?:in|for|at|as of|as at|during|on|im|für|zum|en|em|nel) )"
    rf"(?:{_WHEN} ){{0,6}}(?:[FC]Y ?'?|GJ ?)?{_YEAR}"
    r"(?:(?:,? and |, |[-–/]| und | to )(?:fiscal |FY ?)?\d{2,4}\b(?![.,]\d))*",
    re.IGNORECASE,
)
_ANOTHER_YEAR = re.compile(
    r"\b(?:from|versus|vs|against|compared?|than|prior|previous\w*|preceding|earlier|before|after"
    r"|ago|last|later|next|following|then|average\w*|since|between"
    r"|above|below|exceed\w*|vorjahr\w*|nach|gegenüber|zuvor"
    r"|contre|frente|desde|rispetto|tegen)\b",
    re.IGNORECASE,
)
# Other languages' "from" is also their "of", so the "to" tells: "von 5 auf 6".
_TO = re.compile(r" (?:\S+ )?(?:auf|à|a|para|naar) \W?\Z")
_RELATIVE = re.compile(
    r"\b(?:prior|previous|preceding|earlier|before|ago|last|later|next|following|vorjahr|zuvor)",
    re.I,
)
_CLAUSE_END = re.compile(r"(?<!\d),|,(?! \d{4})|[;(]| (?:and|to|but|while|und|auf) ")
_AT_THE_END = re.compile(rf"(?<!ed) (?:in|for|during) (?:fiscal |FY ?)?{_YEAR}\W*\Z")
_OF_AN_EVENT = re.compile(
    rf"(?:[,(] ?|which |that )(?:\w+ ){{0,3}}\w+(?:ed|ght) in (?:\w+ |FY)?{_YEAR}"
    rf"|{_YEAR} (?:acquisition|merger|deal|launch|law|act|plan)\b",
    re.IGNORECASE,
)
_OPENING = re.compile(r"\b(?:start|beg[aiu]n|open|enter|anfang)", re.IGNORECASE)
_LAST_EARLY_MONTH = 3


def years_in(text: str) -> set[int]:
    return {
        full_year(digits)
        for found in _YEARS.finditer(text)
        if not _OF_A_REPORT.match(text, found.end())
        for digits in found.groups()
        if digits
    }


def wrong_year(
    stated: Figure, text: str, others: Sequence[Figure], cell: Cell, label: str
) -> int | None:
    """The year that the statement gives the figure, if that is plainly not its column's.

    `others` are the statement's amounts, between which its years are shared out. `label` is
    a cell's, or else the question, and gives the year to a statement that names none.
    """
    own = _years_of(cell.column)
    if not own or _OPENING.search(f"{text} {label}"):
        return None
    if named := _JUST_AFTER.match(text, stated.end):
        years = years_in(named[0])
        return min(years) if years and not years & own else None
    start = max((f.end for f in others if f.end <= stated.start), default=0)
    end = min((f.start for f in others if f.start >= stated.end), default=len(text))
    if any(own & years_in(event) for event in _OF_AN_EVENT.findall(text)):
        return None
    text = blanked(_OF_AN_EVENT, text)
    # What follows a figure up to the end of its clause is about that figure.
    before = text[start : stated.start]
    before = _CLAUSE_END.split(before, maxsplit=1)[-1] if start else before
    after = _CLAUSE_END.split(text[stated.end : end])[0]
    is_other = _ANOTHER_YEAR.search(text[start : stated.start][-60:]) or _RELATIVE.search(after)
    if is_other or _TO.match(text[stated.end : end]) or "respectively" in text:
        return None
    years = years_in(before) | years_in(_ANOTHER_YEAR.split(after)[0])
    if not years:
        # With two figures of one row, the year is that of only one of them.
        if any(f is not stated and f.numeral in cell.row for f in others):
            return None
        uncompared = _ANOTHER_YEAR.split(text)[0]
        later = _AT_THE_END.search(uncompared) if len(others) == 1 else None
        years = years_in(uncompared[: stated.start] + (later[0] if later else "")) or years_in(
            label
        )
    columns = [part.rpartition(": ")[0] for part in cell.row.split(CELL_SEPARATOR)]
    rivals = years & {year for column in columns for year in years_in(column)}
    return min(rivals) if rivals and not years & own else None


def _years_of(column: str) -> set[int]:
    """A year that ends early in 2020 is fiscal 2019 to some companies, and 2020 to others."""
    days = [day for mention in take_dates(column, "en")[0] for day in mention.days]
    early = {day.year - 1 for day in days if day.year and day.month <= _LAST_EARLY_MONTH}
    return years_in(column) | early
