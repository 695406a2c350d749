import math
import re
from collections.abc import Iterable, Iterator

_CHARACTERS_PER_TOKEN = 4
# A character outside ASCII takes two bytes of UTF-8 (Cyrillic, Greek, Arabic) or three (CJK,
# Indic). Tokenizers work on bytes, so the former cost over half a token and the latter one.
_TOKENS_PER_EXTRA_BYTE = 0.375

MARGIN = 1.3
"""How far the bound lies above the estimate for ordinary prose."""
# Tokenizers spend a token on nearly every digit and sign, and on every few letters that spell no
# word, so tables, code and identifiers cost more than their length.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[^\W\d_A-Za-z]{1,7}|\S|\n")


def count_tokens(text: str) -> int:
    """A cheap estimate that suits any model, for budgets and allowances."""
    extra_bytes = 0 if text.isascii() else len(text.encode(errors="replace")) - len(text)
    return math.ceil(len(text) / _CHARACTERS_PER_TOKEN + extra_bytes * _TOKENS_PER_EXTRA_BYTE)


def token_bound(text: str) -> int:
    """What the text costs at most."""
    return max(int(count_tokens(text) * MARGIN), len(_PIECE.findall(text)))


def prompt_size(text: str) -> int:
    """The room that the text takes of a window or a budget, which keep the margin themselves."""
    return math.ceil(token_bound(text) / MARGIN)


def within(lines: Iterable[str], tokens: int) -> Iterator[str]:
    """The first lines, as many as fit."""
    for line in lines:
        if (tokens := tokens - count_tokens(line)) < 0:
            return
        yield line
