"""The clean lines that every format's text ends up as."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date

from briefwire.schemas.pages import Page

MAX_LABEL_CHARACTERS = 300

UNSPACED = "\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
"""A character class: Thai, Lao, Chinese and Japanese put no spaces between words."""

# Controls other than white space, surrogates, soft hyphens, and marks that hide or reorder text.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNSPACED_BREAK = re.compile(f"(?<=[{UNSPACED}])\n[ \t]*(?=[{UNSPACED}])")


def visible(text: str) -> str:
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def one_line(text: str) -> str:
    if "\n" in text:
        text = _UNSPACED_BREAK.sub("", text)
    return " ".join(visible(text).split())


def code_lines(code: str) -> list[str]:
    """Lines with their indentation, which is part of what code means."""
    lines = (line.expandtabs(4) for line in visible(code).splitlines())
    return [re.sub(r"\s", " ", line).rstrip() for line in lines]


def label(text: str | None) -> str:
    """A title or an author."""
    return one_line(text or "")[:MAX_LABEL_CHARACTERS].rstrip()


def page_of(
    lines: Iterable[str],
    *,
    title: str | None = None,
    author: str | None = None,
    published: date | None = None,
) -> Page:
    """A page from lines that are already clean."""
    text = "\n".join(filter(None, lines))
    return Page(text=text, title=label(title), author=label(author), published=published)
