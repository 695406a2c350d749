"""The short forms that a page defines, so that "GDP" matches what it stands for."""

import re

from briefwire.text.terms import terms

_SHORT_FORM = re.compile(r" \(([A-Za-z]{0,2}[A-Z][A-Za-z0-9]{1,7})[);,]")
_WORD = re.compile(r"[^\W_]+")
_LOOK_BACK = 120


def spelled_out(text: str, language: str) -> dict[str, list[str]]:
    """By term, each short form that the page defines, with the terms that it stands for."""
    return {
        short[0]: [*terms(long_form, language), *short]
        for short_form, long_form in _defined(text).items()
        if (short := terms(short_form, language))
    }


def _defined(text: str) -> dict[str, str]:
    """Each short form with the words that it stands for, by its first definition."""
    defined: dict[str, str] = {}
    for match in _SHORT_FORM.finditer(text):
        if match[1] not in defined:
            before = text[max(0, match.start() - _LOOK_BACK) : match.start()]
            if long_form := _long_form(match[1].lower(), _WORD.findall(before)):
                defined[match[1]] = long_form
    return defined


def _long_form(short: str, words: list[str]) -> str:
    """The fewest last words that open with the short form's first letter and hold the rest."""
    for count in range(1, len(short) + 3):
        candidate = " ".join(words[-count:])
        letters = iter(candidate.lower())
        if next(letters, "") == short[0] and all(letter in letters for letter in short[1:]):
            return candidate
    return ""
