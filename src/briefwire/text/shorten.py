"""Cuts text short: to so many characters, tokens or bytes."""

import re

from briefwire.text.characters import one_line, storable
from briefwire.text.tokens import count_tokens

_LONGEST_WORD = 30

# Half a word would be searched for, and half a number would be a false one.
_CUT_WORD = re.compile(r"(?: \S{1,30}|(?<=[^!-~])[!-~]{1,30}|[\d.,]{1,30})\Z")


def start_of(text: str, limit: int, mark: str = "…") -> str:
    """At most `limit` characters, cut between words where it can be, and `mark` for the rest."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", max(limit - _LONGEST_WORD, limit // 2), limit + 1 - len(mark))
    return text[: space if space > 0 else limit].rstrip() + mark


def end_of(text: str, limit: int) -> str:
    return start_of(text[::-1], limit)[::-1]


def shorten(text: str, limit: int, mark: str = "…") -> str:
    """`start_of`, on one printable line."""
    return start_of(one_line(text), limit, mark)


def clip(text: str, tokens: int) -> str:
    """On one line, so that it cannot pass for a line of ours, and within `tokens`."""
    line = " ".join(text.split())
    if count_tokens(line) <= tokens:
        return line
    while line and count_tokens(line) >= tokens:
        line = line[: min(len(line) - 1, len(line) * tokens // count_tokens(line))]
    return _CUT_WORD.sub("", line).rstrip() + "…"


def within_bytes(text: str, size: int) -> str:
    return storable(text).encode()[:size].decode(errors="ignore")
