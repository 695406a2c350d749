"""What a briefing's files are called."""

import unicodedata

from briefwire.schemas.briefing import Briefing
from briefwire.text.shorten import within_bytes

_SLUG_CHARACTERS = 60

# File systems count bytes, and allow 255 to a name; encrypted ones, 143.
_SLUG_BYTES = 72

_RUN_BYTES = 64


def file_stem(briefing: Briefing) -> str:
    """`<slug>_<run>`, in the topic's own script."""
    return f"{slug(briefing.topic)}_{within_bytes(_hyphenated(briefing.run), _RUN_BYTES)}"


def slug(topic: str) -> str:
    words = _hyphenated(unicodedata.normalize("NFKC", topic).lower().replace("_", " "))
    short = within_bytes(words[:_SLUG_CHARACTERS], _SLUG_BYTES)
    cut_in_a_word = words[len(short) : len(short) + 1] not in ("", "-")
    if cut_in_a_word and short.rfind("-") > len(short) // 2:
        short = short.rpartition("-")[0]
    return short.strip("-") or "briefing"


def _hyphenated(text: str) -> str:
    # Marks stay: they are the vowels of Hindi, Thai and many others.
    kept = (c if c == "_" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    return "-".join(word for word in "".join(kept).split() if any(map(str.isalnum, word)))
