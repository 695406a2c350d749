"""An upper bound on a prompt's tokens, needed before the provider has counted them."""

import re

from briefwire.text.tokens import count_tokens

MARGIN = 1.25
"""How far the bound lies above the estimate for ordinary prose."""
FRAMING = 20

# Tokenizers spend a token on nearly every digit and sign, so tables cost more than their length.
_PIECE = re.compile(r"[^\W\d_]{1,7}|\S")


def most_tokens(text: str) -> int:
    return max(int(count_tokens(text) * MARGIN), len(_PIECE.findall(text))) + FRAMING
