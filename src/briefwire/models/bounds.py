"""An upper bound on a prompt's tokens, needed before the provider has counted them."""

import re

from briefwire.text.tokens import count_tokens

MARGIN = 1.3
"""How far the bound lies above the estimate for ordinary prose."""
FRAMING = 20

# Tokenizers spend a token on nearly every digit and sign, and on every few letters that spell no
# word, so tables, code and identifiers cost more than their length.
_PIECE = re.compile(r"[A-Z]?[a-z]{1,7}|[^\W\d_A-Za-z]{1,7}|\S|\n")


def most_tokens(text: str) -> int:
    return max(int(count_tokens(text) * MARGIN), len(_PIECE.findall(text))) + FRAMING
