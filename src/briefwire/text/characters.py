"""Classes of characters, and making any string safe to store and to show. Errors import this."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")

HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
KANA = "\u3041-\u3096\u30a1-\u30fa\u30fc"
HANGUL = "\uac00-\ud7af"
THAI = "\u0e01-\u0e3a\u0e40-\u0e4e"
_LAO_MYANMAR_KHMER = "\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"

UNSPACED = HAN + KANA + HANGUL + THAI + _LAO_MYANMAR_KHMER
"""Scripts whose words cannot be told by spaces. Korean has spaces, but joins its particles on."""

RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
"""Hebrew, Arabic and their kin, without the digits, which run from left to right."""
RIGHT_TO_LEFT_LETTER = re.compile(f"[{RIGHT_TO_LEFT}]")

MARKS = (
    "\u0300-\u036f\u0483-\u0487\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670"
    "\u0900-\u0963\u0981-\u0df3"
)
r"""Accents and vowel signs, which belong to a word although `\w` leaves them out."""

CONTROLS = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"
"""Those that are no white space."""
BREAKS = "\x0b-\x0d\x1c-\x1f\x85"
"""The controls that are white space, but for the tab and the newline."""
REORDERING = "\u202a-\u202e\u2066-\u2069"
"""Marks that make text read in another order."""
ZERO_WIDTH = "\xad\u200b\u2060\ufeff"
NOT_CHARACTERS = "\ud800-\udfff\ufffe\uffff"

_UNPRINTABLE = re.compile(f"[{CONTROLS}{REORDERING}{NOT_CHARACTERS}]")
_BREAK = re.compile(f"\r\n|[{BREAKS}]")


def storable(text: str) -> str:
    """Replaces lone surrogates, which JSON can carry and UTF-8 cannot. Offsets do not move."""
    return _SURROGATE.sub("\ufffd", text)


def printable(text: str) -> str:
    """Fit for a terminal, HTML or XML: of all controls, it has only tabs and newlines."""
    if text.isprintable():
        return text
    return _BREAK.sub("\n", _UNPRINTABLE.sub("", storable(text)))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
