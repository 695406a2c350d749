"""Tells headings by their type, and works out which stands under which."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from briefwire.documents.pdf.layout import Layout
from briefwire.documents.pdf.paragraphs import Paragraph, Part
from briefwire.schemas.page import CELL_SEPARATOR

_LONGEST_HEADING = 160
_LOWEST_LEVEL = 6
_FEWEST_IN_A_SERIES = 3
_GUESSED_PAGES = 3
"""How far a heading reaches that only its place raises above the next. A wrong one misleads."""
_NUMBERED = re.compile(r"([^\W\d]{3,}) (\d{1,2}[A-Z]?|[IVX]{1,4})\b(?![,%])")
_TITLE = re.compile(r"[A-ZÀ-Þ][^\d\s]*(?: [^\d\s]+){2,}")
_CAPITALS = re.compile(r"\b[A-Z]{2,}\b")


class _Heading(NamedTuple):
    size: int
    """Its rank among the sizes. The lower, the larger."""
    style: int
    """Within a size: in capitals, then directly above its like, then the rest."""
    series: str
    """The word before its number, as in "Chapter 3"."""
    page: int
    follows: bool
    """It stands directly below one in the same type."""


_IN_CAPITALS, _STACKED, _PLAIN = range(3)


class Headings:
    def __init__(self, pages: Sequence[Layout]) -> None:
        paragraphs = [part for one in pages for part in one.parts if isinstance(part, Paragraph)]
        sizes: Counter[float] = Counter()
        for paragraph in paragraphs:
            sizes[paragraph.size] += len(paragraph.text)
        self.body_size = max(sizes, key=sizes.__getitem__, default=10)
        self._sizes = sorted({p.size for p in paragraphs if self.is_large(p)}, reverse=True)
        prose = (p.text for p in paragraphs if not p.is_bold and p.text.endswith("."))
        self._acronyms = {
            w for text in prose if not text.isupper() for w in _CAPITALS.findall(text)
        }
        self._series = _series(p.text for p in paragraphs if self._rank(p))
        self._levels: dict[int, int] = {}
        above: list[_Heading] = []
        for paragraph, heading in self._found(pages):
            above = [*_still_open(above, heading), heading]
            self._levels[id(paragraph)] = min(len(above), _LOWEST_LEVEL)

    def level(self, paragraph: Paragraph) -> int:
        """0 for one that is no heading."""
        return self._levels.get(id(paragraph), 0)

    def is_large(self, paragraph: Paragraph) -> bool:
        text = paragraph.text
        is_short = len(text) <= _LONGEST_HEADING and (paragraph.is_bold or text[-1] not in ".,")
        return paragraph.size > 1.12 * self.body_size and is_short and _has_words(text)

    def _rank(self, part: Part) -> tuple[int, int] | None:
        if not isinstance(part, Paragraph):
            return None
        if self.is_large(part):
            return self._sizes.index(part.size), _PLAIN
        if len(part.text) > _LONGEST_HEADING or not part.is_bold or not _has_words(part.text):
            return None
        words = _CAPITALS.findall(part.text)
        is_acronym = len(words) == 1 and words[0] in self._acronyms
        return len(self._sizes), _IN_CAPITALS if part.text.isupper() and not is_acronym else _PLAIN

    def _found(self, pages: Sequence[Layout]) -> Iterator[tuple[Paragraph, _Heading]]:
        for page in pages:
            ranks = [*map(self._rank, page.parts), None]
            for at, part in enumerate(page.parts):
                if (rank := ranks[at]) and isinstance(part, Paragraph):
                    # One with no text of its own heads the next, though their type is the same.
                    follows, heads = ranks[at - 1] == rank, ranks[at + 1] == rank
                    style = _STACKED if heads and rank[1] == _PLAIN else rank[1]
                    named = _NUMBERED.match(part.text)
                    series = named[1].lower() if named and named[1].lower() in self._series else ""
                    yield part, _Heading(rank[0], style, series, page.number, follows)


def _series(texts: Iterator[str]) -> set[str]:
    numbers = defaultdict(set)
    for named in filter(None, map(_NUMBERED.match, texts)):
        numbers[named[1].lower()].add(named[2])
    return {word for word, found in numbers.items() if len(found) >= _FEWEST_IN_A_SERIES}


def _still_open(above: list[_Heading], new: _Heading) -> Iterator[_Heading]:
    """A numbered heading lasts until the next of its series, or one in larger type."""
    for heading in above:
        if heading.series:
            ends = heading.series == new.series or new.size < heading.size
        elif new.series:
            ends = new.size <= heading.size
        else:
            is_far = heading.style == _STACKED and new.page - heading.page > _GUESSED_PAGES
            ends = not new.follows and (is_far or new[:2] <= heading[:2])
        if ends:
            return
        yield heading


def _has_words(text: str) -> bool:
    """A title may have its owner's name at the far right. Other cells are a table's."""
    cells = text.split(CELL_SEPARATOR)
    is_one_line = len(cells) == 1 or (len(cells) == 2 and all(map(_TITLE.fullmatch, cells)))
    return sum(map(str.isalpha, text)) > 2 and is_one_line and text[0] != "("
