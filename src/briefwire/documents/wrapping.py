"""Rejoins the lines that a margin broke, and leaves those that the writer ended."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median

from briefwire.documents.lines import UNSPACED_CHARACTER

BROKEN_WORD = "\ufffe"
"""Ends a line where a typesetter hyphenated a word."""

_NARROWEST, _WIDEST = 20, 200
_ITEM = re.compile(r"\s*([-*+•◦▪●–>#]+|\(?[0-9]{1,2}[.)]|\(?[a-z]\)|\[[0-9]{1,3}\])\s")
_SECTION = re.compile(r"\s*[0-9]{1,2}(\.[0-9]{1,2})+\.? [A-Z]")
_COLUMNS = re.compile(r"\S(\t| {3,}| \| )\s*\S|^\s*\||^\s*[-=_*~]{3,}\s*$")
_ENDED = re.compile(r"[.!?:。！？؟।][\"'”’»)\]」]*$")
_UNSPACED = re.compile(UNSPACED_CHARACTER)
_WIDE = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uff60]")
_COMPOUND = re.compile(r"\w+(?:-\w+)*")


class Wrapping:
    """How one text is wrapped, learnt from its lines."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._margin = _margin(lines)
        hyphenated = self._margin and any(line.endswith(("-", BROKEN_WORD)) for line in lines)
        self._words = set(_COMPOUND.findall("\n".join(lines).lower()) if hyphenated else ())

    def rejoin(self, lines: Iterable[str]) -> list[str]:
        """One string a block. Lines come without trailing space, and blank ones end a block."""
        blocks: list[list[str]] = []
        for line, following in pairwise(["", *lines]):
            if self.continues(line, following):
                blocks[-1][-1] = self.open_end(blocks[-1][-1], following)
                blocks[-1].append(following.lstrip())
            else:
                blocks.append([following])
        return ["".join(block) for block in blocks]

    def continues(self, line: str, following: str) -> bool:
        if line.endswith(BROKEN_WORD):
            return bool(following)
        if not self._margin or not _joinable(line, following):
            return False
        word = following.split(maxsplit=1)[0]
        reach = _width(line) + (2 if _UNSPACED.match(word) else _width(word) + 1)
        if _runs_on(line, following):
            return reach > 0.6 * self._margin
        return reach > 0.92 * self._margin and _width(line) < 1.5 * self._margin

    def open_end(self, line: str, following: str) -> str:
        """The line as it must end for the following one to be put straight after it."""
        following = following.lstrip()
        if line.endswith(("-", BROKEN_WORD)) and line[-2:-1].isalnum():
            return line[:-1] if self._is_one_word(line, following) else f"{line[:-1]}-"
        return line if _UNSPACED.match(line[-1]) and _UNSPACED.match(following) else f"{line} "

    def _is_one_word(self, line: str, following: str) -> bool:
        """Tells "treat-ment" from "well-known", by the text's own spelling where it has one."""
        start, end = _COMPOUND.findall(line[:-1])[-1].lower(), _COMPOUND.match(following)
        if not (end and start[-1].isalpha() and following[0].islower()):
            return False
        if f"{start}-{end[0]}" in self._words:
            return False
        return line.endswith(BROKEN_WORD) or start + end[0] in self._words


def _margin(lines: Sequence[str]) -> float:
    """The usual width of lines that stop in mid-sentence; 0 if the text is not wrapped."""
    overlong = sum(len(line) for line in lines if len(line) > _WIDEST)
    if overlong > sum(map(len, lines)) / 2:
        return 0
    pairs = [pair for pair in pairwise(lines) if _joinable(*pair)]
    widths = [_width(line) for line, following in pairs if _is_cut(line, following)]
    widths = [width for width in widths if width <= _WIDEST]
    if not widths or len(widths) < 0.15 * len(pairs):
        return 0
    return median(widths)


def _joinable(line: str, following: str) -> bool:
    if not line or not following or _ITEM.match(following) or line.startswith("#"):
        return False
    if _SECTION.match(following) and _ENDED.search(line[-4:]):
        return False
    return not (_COLUMNS.search(line) or _COLUMNS.search(following))


def _runs_on(line: str, following: str) -> bool:
    return not _ENDED.search(line[-4:]) and (following.lstrip()[0].islower() or line[-1] == ",")


def _is_cut(line: str, following: str) -> bool:
    """Capitals, figures and scripts without case hide a cut; only width then shows it."""
    if _runs_on(line, following):
        return _width(line) >= _NARROWEST
    if _ENDED.search(line[-4:]) or not 0.9 * _width(following) <= _width(line) >= 36:
        return False
    if following.lstrip()[0].isupper():
        return _width(line) >= 55 and bool(_ENDED.search(following[-4:]))
    return not line[-1].isdigit() and not line[-1].isupper()


def _width(text: str) -> int:
    return len(text) if text.isascii() or len(text) > _WIDEST else len(_WIDE.sub("..", text))
