"""Puts into characters what a line says by raising or lowering some of them."""

import re
from collections.abc import Container, Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from briefwire.documents.lines import clean_line

Script = Literal["level", "raised", "lowered"]


class Run(NamedTuple):
    text: str
    script: Script = "level"


_LOOK_BACK = 24
_WRITTEN_LEVEL = re.compile(r"st|nd|rd|th|[®™©°ºª*†‡§+#$€£]+|\[.*\]|[.,]\d\d|\W+", re.IGNORECASE)
_ORDINAL_ENDING = re.compile(r"e|er|re|ère|ème|es")
_NUMBER = re.compile(r"[-−–+]?\d+(?:\.\d+)?")
_MARK = re.compile(r"\(?(?:\d{1,3}|[a-z])\)?(?: ?[-–,]? ?\(?(?:\d{1,3}|[a-z])\)?)*")
_ENDS_IN_PRICE = re.compile(r"[$€£¥] ?\d[\d,]*$")
_ENDS_IN_TEN = re.compile(r"(?<![\d.,])10$")
_ENDS_IN_FIGURE = re.compile(r"(?:[\d.,]\d\d|[2-9]\d|1[1-9]|[.,]\d)$")
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_ENDS_IN_YEAR_OR_AMOUNT = re.compile(r"(?:\b(?:19|20)\d\d|\d,\d{3}|%)$")
_ENDS_IN_BASE = re.compile(
    r"(?:(?<![^\W\d])(?:[kcdmμµn]?m|ft|in|yd|mi|mc|[^\W\d])"
    r"|\([^()]{0,12}(?:[+−/]| - )[^()]{1,12}\))$"
)
_SLASH = re.compile(r"[/⁄∕]")
_MIXED_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")


def line_of(runs: Iterable[Run], notes: Container[str] = ()) -> str:
    """One clean line, such as "10^6", "$9.99", "4 1/2" or "in 2019[3]".

    `notes` has the marks of the footnotes nearby, which tell a mark from a power.
    """
    merged = [
        Run("".join(run.text for run in group), script)
        for script, group in groupby((run for run in runs if run.text), lambda run: run.script)
    ]
    pieces, before = [], ""
    for at, (text, script) in enumerate(merged):
        if script != "level" and (core := text.strip()):
            following = merged[at + 1].text if at + 1 < len(merged) else ""
            if script == "raised":
                text = text.replace(core, _raised(core, before, following, notes))
            elif before[-1:].isdigit() and core[0].isdigit():
                text = f"_{text}"
        pieces.append(text)
        before = (before + text)[-_LOOK_BACK:]
    return _MIXED_FRACTION.sub(" ", clean_line("".join(pieces))).replace("⁄", "/")


def _raised(text: str, before: str, following: str, notes: Container[str]) -> str:
    after_digit = before[-1:].isdigit()
    is_over_slash = _SLASH.match(following) and following[1:2] in "0123456789"
    if text.isdecimal() and is_over_slash and not before[-1:].isalpha():
        return f" {text}" if after_digit else text
    if _WRITTEN_LEVEL.fullmatch(text) or (after_digit and _ORDINAL_ENDING.fullmatch(text)):
        return text
    if len(text) == 2 and text.isdecimal() and _ENDS_IN_PRICE.search(before) and text not in notes:
        return f".{text}"
    if text.isdecimal() and re.search(r"[$€£]\d+[.,]$", before) and len(text) == 2:
        return text
    if text.isdecimal() and _ENDS_IN_FIGURE.search(before) and _is_power(text, before, notes):
        return text.translate(_RAISED_DIGITS)  # A power or a mark: it stays as it looks.
    if _is_power(text, before, notes):
        return f"^{text}" if re.fullmatch(r"[-−–+]?[\w.]+|\d[-+−]", text) else f"^({text})"
    if _MARK.fullmatch(text):
        return text if text.startswith("(") and not after_digit else f"[{text.strip('()')}]"
    return f" {text}" if after_digit else text


def _is_power(text: str, before: str, notes: Container[str]) -> bool:
    if not before or before[-1].isspace() or text.startswith("("):
        return False
    if _ENDS_IN_TEN.search(before) or re.fullmatch(r"[-−–]\d+(\.\d+)?|\d[-+−]", text):
        return True
    if before[-1].isdigit():
        is_mark = text in notes or _ENDS_IN_YEAR_OR_AMOUNT.search(before)
        return not is_mark and (bool(_NUMBER.fullmatch(text)) or not _MARK.fullmatch(text))
    return bool(_ENDS_IN_BASE.search(before)) and "," not in text
