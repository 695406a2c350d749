"""Where a stretch of text stands in its page: under which headings, in which table or list."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from briefwire.documents.tables.scale import LONGEST_CAPTION, split_scale, states_a_scale
from briefwire.documents.text import segments_of
from briefwire.schemas.page import Page, Segment
from briefwire.text.sentences import Span, points_back, split_sentences

_MOST_HEADINGS = 4
_LONGEST_CONTEXT = 400
"""Characters. Of a longer line above a table or a list, the last sentence leads into it."""
_LONGEST_TABLE_HEAD = 2000
_NUMBERED = re.compile(r"(\w+) \d")
_FROM_HERE_ON = re.compile(
    r"\b(?:(?:unless|except)(?: \w+)? otherwise|tabular (?:dollar|amount))", re.IGNORECASE
)
_OF_TABLES = re.compile(r"tabular|table", re.IGNORECASE)
_BARE_AMOUNT = re.compile(r"[$€£¥] ?\(?\d[\d,.]*+(?! ?(?:[mb]illion|thousand|[mbk]n?\b))")


class Outline:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.segments = segments_of(page)
        self._starts = [segment.start for segment in self.segments]
        self._above: list[int | None] = []
        self._list_starts: list[int] = []
        open_headings: list[int] = []
        for at, segment in enumerate(self.segments):
            before = self.segments[at - 1].kind if at else ""
            if segment.kind == "heading":
                stacked = before == "heading" and not self._in_one_series(at - 1, at)
                self._close(open_headings, segment.level, stacked)
            self._above.append(open_headings[-1] if open_headings else None)
            goes_on = segment.kind == before == "item"
            self._list_starts.append(self._list_starts[-1] if goes_on else at)
            if segment.kind == "heading":
                open_headings.append(at)

    def _close(self, open_headings: list[int], level: int, stacked: bool) -> None:
        """Headings with nothing between them, as a plan's name and its price, stand together."""
        if not (stacked and self.segments[open_headings[-1]].level == level):
            while open_headings and self.segments[open_headings[-1]].level >= level:
                open_headings.pop()

    def _in_one_series(self, *indexes: int) -> bool:
        """As an empty "Chapter 6" is with "Chapter 7"."""
        named = [_NUMBERED.match(self.page.text, self.segments[at].start) for at in indexes]
        return all(named) and len({one[1] for one in named if one}) == 1

    def index(self, position: int) -> int:
        """Of the segment that holds the position."""
        return max(0, bisect_right(self._starts, position) - 1)

    def headings(self, index: int) -> list[Segment]:
        """Those above a segment, the outermost first."""
        found: list[Segment] = []
        above = self._above[index]
        while above is not None and len(found) < _MOST_HEADINGS:
            found.insert(0, self.segments[above])
            above = self._above[above]
        return found

    def section(self, index: int) -> Span:
        """A heading with all that stands under it."""
        heading, end = self.segments[index], len(self.page.text)
        for at in range(index + 2, len(self.segments)):
            other = self.segments[at]
            is_stacked = self.segments[at - 1].kind == "heading"
            if other.kind == "heading" and other.level <= heading.level and not is_stacked:
                end = other.start
                break
        return Span(heading.start, end)

    def frame(self, index: int) -> list[Span]:
        """What a whole segment is read with: its headings, and what opens its table or list."""
        headings = [Span(one.start, one.end) for one in self.headings(index)]
        spans = {*headings, *self._openers(index, headings[-1].start if headings else 0)}
        return sorted(map(self._shortened, spans))

    def context(self, start: int, end: int) -> tuple[Span, ...]:
        """What a quote is read with, by the writer, the checks and the reader alike."""
        if not self.segments:
            return ()
        text, index = self.page.text, self.index(start)
        spans = self.frame(index)
        if self.segments[index].kind not in ("table", "code") and points_back(text[start:end]):
            line = max(text.rfind("\n", 0, start) + 1, start - 2 * _LONGEST_CONTEXT)
            spans += [Span(line + a, line + b) for a, b in split_sentences(text[line:start])[-1:]]
        return tuple(span for span in spans if span.end <= start)

    def _openers(self, index: int, heading: int) -> Iterator[Span]:
        segment, page = self.segments[index], self.page
        yield from self._standing_scale(segment)
        for start, end in segment.context:
            # What ends the page before, above the table's own heading, is about something else.
            if start >= heading or page.locator(start, end) == page.locator(heading, heading + 1):
                yield Span(start, end)
        if segment.kind == "item" and (first := self._list_starts[index]):
            lead_in = self.segments[first - 1]
            if page.text.endswith((":", "："), lead_in.start, lead_in.end):
                yield Span(lead_in.start, lead_in.end)

    def _standing_scale(self, segment: Segment) -> list[Span]:
        """A report may say only once that its amounts are in millions "unless otherwise stated"."""
        notes, text = [n for n in self._scale_notes if n.end <= segment.start], self.page.text
        # A table prints its currency in its first rows, which a group's name may part from these.
        start = max(0, segment.start - _LONGEST_TABLE_HEAD * (segment.kind == "table"))
        if not notes or not _BARE_AMOUNT.search(text, start, segment.end):
            return []
        if segment.kind != "table":
            return [] if _OF_TABLES.search(text, *notes[-1]) else notes[-1:]
        ending = text[max(segment.start, segment.end - LONGEST_CAPTION) : segment.end]
        return [] if split_scale(ending)[0] else notes[-1:]

    @cached_property
    def _scale_notes(self) -> list[Span]:
        text = self.page.text
        said = ((one, text[one.start : one.end].lower()) for one in self.segments)
        blocks = (one for one, words in said if "otherwise" in words or "tabular" in words)
        sentences = (
            Span(block.start + start, block.start + end)
            for block in blocks
            if block.kind not in ("table", "code")
            for start, end in split_sentences(text[block.start : block.end])
        )
        return [
            span
            for span in sentences
            if _FROM_HERE_ON.search(text, *span) and states_a_scale(text[span.start : span.end])
        ]

    def _shortened(self, span: Span) -> Span:
        if span.end - span.start <= _LONGEST_CONTEXT:
            return span
        start, end = split_sentences(self.page.text[span.start : span.end])[-1]
        return Span(span.start + start, span.start + end)
