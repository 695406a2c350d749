"""Makes any string safe to store and to show. It imports nothing heavy: errors use it."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")
# Controls that are no white space, and the marks that make text read in another order.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")


def storable(text: str) -> str:
    """Replaces lone surrogates, which JSON can carry and UTF-8 cannot. Offsets do not move."""
    return _SURROGATE.sub("\ufffd", text)


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub("", storable(text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def within_bytes(text: str, size: int) -> str:
    return storable(text).encode()[:size].decode(errors="ignore")
