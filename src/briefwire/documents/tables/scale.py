"""Finds the words that say what a table's figures are counted in, such as "in millions"."""

import re
from collections.abc import Sequence

from briefwire.documents.builder import Block
from briefwire.documents.tables.cells import CURRENCY

LONGEST_CAPTION = 130

_MULTIPLE = (
    r"(?:thousands?|millions?|billions?|lakhs?|crores?"
    r"|mio|mrd|tsd|milliers|millones|miles de)"
)
_IN_MONEY = rf"(?:{CURRENCY} ?(?:in )?(?:{_MULTIPLE}|m|mn|mm|bn|k|['’]?000s?)|T(?:EUR|CHF|€))"
_SCALE = re.compile(
    rf"(?<![\w$€£.,])(?:(?:in|en) (?:(?:{CURRENCY}|u\.?s\.? dollars) ?)?"
    rf"(?:{_MULTIPLE}|['’]?000['’]?s)"
    rf"|{_IN_MONEY}|(?:dollars|amounts|figures|shares) (?:in )?{_MULTIPLE})(?!\w)"
    rf"|^(?:{_MULTIPLE}|['’]?000s?)"
    rf"(?:$|,| of (?:\S+ )?(?:dollars|euros|pounds|yen|{CURRENCY})| except)",
    re.IGNORECASE,
)
_AFTER_A_NUMBER = re.compile(r"(?<!\d{3})\d ?$")
_BRACKETED = re.compile(r"\(([^()]{2,140})\)")
_OPENING = re.compile(
    r"(?:(?:all )?(?:tabular |dollar )?(?:amounts|figures|values|dollars|shares|unaudited)\W+"
    r"(?:(?:and|are|shares|stated|expressed) )*|\W*)",
    re.IGNORECASE,
)
_UNIT = re.compile(
    rf"\(.{{1,25}}\)|\[.{{1,15}}\]|in \S+|[-–%]|{CURRENCY}|{_IN_MONEY}|['’]?000s?|no\.|number|units"
    r"|[kmcμµnMGT]?(?:g|m|l|L|W|Wh|J|s|t|Pa|V)(?:\^?[23²³])?(?:/\w+)?|°[CF]|ha|tonnes|days|years|hours"
)


def split_scale(text: str) -> tuple[str, str]:
    """The scale that a caption or a header states, and the rest of it."""
    for found in _BRACKETED.finditer(text):
        if _stated(found[1]):
            return found[1].strip(), f"{text[: found.start()]}{text[found.end() :]}".strip()
    if len(text) <= LONGEST_CAPTION and (stated := _stated(text)):
        rest = text[: stated.start()]
        if _OPENING.fullmatch(rest):
            return text.strip("():. "), ""
        if rest.endswith((", ", "- ", "– ")) or not text[stated.end() :].strip(":. "):
            return text[stated.start() :].strip(":. "), rest.strip(",-– ")
    return "", text


def scale_above(blocks: Sequence[Block]) -> tuple[str, Block | None]:
    """In the captions over a table, or at the end of the sentence that leads into it."""
    for block in reversed(blocks):
        is_prose = len(block.text) > LONGEST_CAPTION or block.text.endswith(".")
        sentence = re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])", block.text)[-1]
        if block.kind in ("footnote", "code"):
            break
        if scale := split_scale(block.text if block.kind == "caption" else sentence)[0]:
            return scale, block
        if is_prose or block.text.endswith(":"):
            break
    return "", None


def states_a_scale(text: str) -> bool:
    return bool(_stated(text))


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text)) or not split_scale(text)[1]


def _stated(text: str) -> re.Match[str] | None:
    """Not that of one amount, as in "5 $m"."""
    found = _SCALE.search(text)
    return None if found and _AFTER_A_NUMBER.search(text[: found.start()]) else found
