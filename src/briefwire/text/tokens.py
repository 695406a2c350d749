import math
from collections.abc import Iterable, Iterator

_CHARACTERS_PER_TOKEN = 4
# A character outside ASCII takes two bytes of UTF-8 (Cyrillic, Greek, Arabic) or three (CJK,
# Indic). Tokenizers work on bytes, so the former cost over half a token and the latter one.
_TOKENS_PER_EXTRA_BYTE = 0.375


def count_tokens(text: str) -> int:
    """A cheap estimate that suits any model, for budgets and allowances."""
    extra_bytes = 0 if text.isascii() else len(text.encode(errors="replace")) - len(text)
    return math.ceil(len(text) / _CHARACTERS_PER_TOKEN + extra_bytes * _TOKENS_PER_EXTRA_BYTE)


def within(lines: Iterable[str], tokens: int) -> Iterator[str]:
    """The first lines, as many as fit."""
    for line in lines:
        if (tokens := tokens - count_tokens(line)) < 0:
            return
        yield line
