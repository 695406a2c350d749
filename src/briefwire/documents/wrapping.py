"""Rejoins the lines that a margin broke, and leaves those that the writer ended."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median

from briefwire.documents.lines import UNSPACED_CHARACTER

BROKEN_WORD = "\ufffe"
"""Ends a line where a typesetter hyphenated a word."""

_NARROWEST, _WIDEST = 20, 200
ITEM = re.compile(r"\s*([-*+•◦▪●–>#]+|\(?[0-9]{1,2}[.)]|\(?[a-z]\)|\[[0-9]{1,3}\])\s")
_SECTION = re.compile(r"\s*[0-9]{1,2}(\.[0-9]{1,2})+\.? [A-Z]")
_COLUMNS = re.compile(r"\S(\t| {3,}| \| )\s*\S|^\s*\||^\s*[-=_*~]{3,}\s*$")
_ENDED = re.compile(r"[.!?:。！？؟।][\"'”’»)\]」]*$")
_UNSPACED = re.compile(UNSPACED_CHARACTER)
_WIDE = re.compile("[\u3000-\u9fff\uac00-\ud7af\uff00-\uff60]")
_OPEN_SIGN = re.compile(f"[ (][-−{BROKEN_WORD}]|\\d–")
_COMPOUND = re.compile(r"\w+(?:-\w+)*")


class Spelling:
    """How one text writes its words, which tells "treat-ment" from "well-known"."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def open_end(self, line: str, following: str) -> str:
        """The line as it must end for the following one to be put straight after it."""
        following = following.lstrip()
        if line.endswith(("-", BROKEN_WORD)) and line[-2:-1].isalnum():
            return line[:-1] if self._is_one_word(line, following) else f"{line[:-1]}-"
        if _OPEN_SIGN.search(line[-2:]) and following[0].isdigit():
            return line.replace(BROKEN_WORD, "-")
        return line if _UNSPACED.match(line[-1]) and _UNSPACED.match(following) else f"{line} "

    def _is_one_word(self, line: str, following: str) -> bool:
        start, end = _COMPOUND.findall(line[:-1])[-1].lower(), _COMPOUND.match(following)
        if not (end and start[-1].isalpha() and following[0].islower()):
            return False
        if f"{start}-{end[0]}" in self._words:
            return False
        if start + end[0] in self._words:
            return True
        return line.endswith(BROKEN_WORD) and not (start in self._whole and end[0] in self._whole)

    @cached_property
    def _words(self) -> Counter[str]:
        tokens = Counter("\n".join(self._lines).lower().split())
        words: Counter[str] = Counter()
        for token, count in tokens.items():
            for word in _COMPOUND.findall(token):
                words[word] += count
        return words

    @cached_property
    def _whole(self) -> set[str]:
        """Words that also stand elsewhere than at the break."""
        return {word for word, count in self._words.items() if count > 2 and len(word) > 3}


class Wrapping:
    """How one text is wrapped, learnt from its lines."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._margin = _margin(lines)
        self._spelling = Spelling(lines)

    def rejoin(self, lines: Iterable[str]) -> list[str]:
        """One string a block. Lines come without trailing space, and blank ones end a block."""
        blocks: list[list[str]] = []
        for line, following in pairwise(["", *lines]):
            if self._continues(line, following):
                blocks[-1][-1] = self._spelling.open_end(blocks[-1][-1], following)
                blocks[-1].append(following.lstrip())
            else:
                blocks.append([following])
        return ["".join(block) for block in blocks]

    def _continues(self, line: str, following: str) -> bool:
        if not self._margin or not _joinable(line, following):
            return False
        word = following.split(maxsplit=1)[0]
        reach = _width(line) + (2 if _UNSPACED.match(word) else _width(word) + 1)
        if runs_on(line, following):
            return reach > 0.6 * self._margin
        return reach > 0.92 * self._margin and _width(line) < 1.5 * self._margin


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
    if not line or not following or ITEM.match(following) or line.startswith("#"):
        return False
    if _SECTION.match(following) and is_ended(line):
        return False
    return not (_COLUMNS.search(line) or _COLUMNS.search(following))


def is_ended(line: str) -> bool:
    return bool(_ENDED.search(line[-4:]))


def runs_on(line: str, following: str) -> bool:
    return not is_ended(line) and (following.lstrip()[0].islower() or line[-1] == ",")


def _is_cut(line: str, following: str) -> bool:
    """Capitals, figures and scripts without case hide a cut; only width then shows it."""
    if runs_on(line, following):
        return _width(line) >= _NARROWEST
    if is_ended(line) or not 0.9 * _width(following) <= _width(line) >= 36:
        return False
    if following.lstrip()[0].isupper():
        return _width(line) >= 55 and is_ended(following)
    return not line[-1].isdigit() and not line[-1].isupper()


def _width(text: str) -> int:
    return len(text) if text.isascii() or len(text) > _WIDEST else len(_WIDE.sub("..", text))
