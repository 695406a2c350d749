"""Dates as pages state them."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR = r"(?P<year>(?:1[5-9]|20)[0-9]{2})"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?"
_NUMBER = r"(?P<month>[0-9]{1,2})"
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
# 01/02/2024 is left out: it names two different days.
_FORMS = [
    re.compile(rf"(?<![0-9]){form}(?![0-9])", re.IGNORECASE | re.ASCII)
    for form in (
        rf"{_YEAR}[-/.年] ?{_NUMBER}[-/.月] ?{_DAY}",
        rf"\b{_NAME} {_DAY},? {_YEAR}",
        rf"{_DAY}\.? {_NAME},? {_YEAR}",
        rf"{_DAY}\.{_NUMBER}\.{_YEAR}",
    )
]


def stated_date(text: str) -> date | None:
    """The first full date in a short text. A missing day or month is never made up."""
    matches = filter(None, (form.search(text) for form in _FORMS))
    for match in sorted(matches, key=lambda match: match.start()):
        month = match["month"].lower()
        number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
        with suppress(ValueError):
            return date(int(match["year"]), number, int(match["day"]))
    return None
