"""One spelling for what can be written in several ways."""

import re
import unicodedata

from briefwire.text.characters import ZERO_WIDTH

_ACCENTS = re.compile("[\u0300-\u036f]")
_INVISIBLE = re.compile(f"[{ZERO_WIDTH}\u200c-\u200f]")
_PLAIN = dict(zip("‘’‐‑−⁄٫٬", "''---/.,", strict=True))
_VARIANT = re.compile(rf"[{''.join(_PLAIN)}]|[^\D0-9]")
_FRACTION = re.compile(r"[¼-¾⅐-⅞](?<=\d.)")
_RAISED = re.compile(r"[⁰¹²³⁴-⁹](?<=\d.)")


def normal(text: str) -> str:
    """The text with one spelling for each digit, space and dash."""
    if text.isascii():
        return text
    text = _FRACTION.sub(r" \g<0>", _INVISIBLE.sub("", text))
    # A raised digit is a power or a footnote, and must not join the number before it.
    text = unicodedata.normalize("NFKC", _RAISED.sub(r"^\g<0>", text))
    return _VARIANT.sub(lambda found: _PLAIN.get(found[0]) or str(int(found[0])), text)


def folded(text: str) -> str:
    """The text without case or accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """The text with the pattern's matches struck out, and all else where it was."""
    return pattern.sub(lambda found: "_" * len(found[0]), text)
