"""Gathers the blocks that a reader finds into a `Page`."""

import io
import re
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from briefwire.documents.lines import label
from briefwire.schemas.page import Corner, Mark, Page, Segment, SegmentKind, Unread

READER = 4
"""Raise it when unchanged bytes would give another text, so that no watch takes that for news."""

_MOST_WITHHELD = 2000
_LEAD_IN_BLOCKS = 6
_CAPTION = re.compile(r"(?i:table|figure|fig\.|chart|exhibit) ?[A-Z]?\d+(\.\d+)*([.:]| [-–—A-Z]|$)")
_REFERENCES = re.compile(
    r"[\W\d]*(?:references|bibliography|works cited|further reading|external links"
    r"|literatur(?:verzeichnis)?|einzelnachweise|références|referencias|参考文献)\W*",
    re.IGNORECASE,
)
_APPENDIX = re.compile(r"\W*(?:appendi|annex|anhang|supplement)", re.IGNORECASE)
_YEAR = re.compile(r"\b(?:1[89]|20)\d\d")
_CITATION = re.compile(
    r"\((?:1[89]|20)\d\d[a-z]?\)|[.,] (?:1[89]|20)\d\d[a-z]?[.;]|\bet al\b|\bdoi\b|://"
)
_LONGEST_REFERENCE = 600


class Block(NamedTuple):
    kind: SegmentKind
    text: str
    span: tuple[int, int]


class Roles:
    """Tells captions and references, which few formats mark, by their words and their place."""

    def __init__(self) -> None:
        self._entry: re.Pattern[str] | None = None
        """Under a bibliography's heading, what its entries hold."""

    def of(self, kind: SegmentKind, text: str, *, is_marked_heading: bool = False) -> SegmentKind:
        if kind in ("heading", "paragraph") and len(text) < 40 and _REFERENCES.fullmatch(text):
            # A line that is not marked as a heading may stand in a list of contents.
            self._entry = _YEAR if is_marked_heading else _CITATION
            return "heading"
        if is_marked_heading or _APPENDIX.match(text):
            self._entry = None
        if kind in ("paragraph", "item", "footnote") and self._entry:
            is_entry = len(text) <= _LONGEST_REFERENCE and self._entry.search(text)
            return "reference" if is_entry else kind
        return "caption" if kind in ("heading", "paragraph") and _CAPTION.match(text) else kind


class PageBuilder:
    """Takes text that is already clean, in reading order."""

    def __init__(self) -> None:
        self.ocr = False
        """Whether what is added now was read by OCR."""
        self.lead_in: deque[Block] = deque(maxlen=_LEAD_IN_BLOCKS)
        """The last blocks since a table, among which the next one has its title and scale."""
        self._text = io.StringIO()
        self._length = 0
        self._segments: list[Segment] = []
        self._marks: list[Mark] = []
        self._place = ""
        self._unread: list[Unread] = []
        self._withheld: dict[str, None] = {}
        self._roles = Roles()
        self.opening_heading = ""
        """A top-level heading that opens the text, which may stand for a title."""

    def begin(self, place: str) -> None:
        """What follows is on this page, slide or sheet."""
        self._place = place

    def add(
        self, kind: SegmentKind, text: str, level: int = 0, *, corner: Corner | None = None
    ) -> tuple[int, int]:
        """Returns the span. Empty text adds nothing."""
        if not text:
            return self._length, self._length
        if kind == "heading" and all(segment.kind == "margin" for segment in self._segments):
            self.opening_heading = text if level <= 1 else ""
        kind = self._roles.of(kind, text, is_marked_heading=kind == "heading")
        level = max(level, 1) if kind in ("heading", "item") else 0
        span = self.write(text)
        self._segments.append(Segment(kind, *span, level, corner=corner, ocr=self.ocr))
        if kind != "margin":
            self.lead_in.append(Block(kind, text, span))
        return span

    def run_on(self, text: str) -> None:
        """Continues the last block, as over a page break."""
        _, end = self.write(text, separator="")
        self._segments[-1] = replace(self._segments[-1], end=end)

    def add_code(self, lines: Iterable[str]) -> None:
        self.add("code", "\n".join(filter(None, lines)))

    def write(self, text: str, separator: str = "\n") -> tuple[int, int]:
        """Text that `add_segment` is to describe afterwards."""
        if self._length:
            self._length += self._text.write(separator)
        start = self._length
        if self._place:
            self._marks.append(Mark(start=start, label=self._place))
            self._place = ""
        self._length += self._text.write(text)
        return start, self._length

    def add_segment(self, segment: Segment) -> None:
        self._segments.append(replace(segment, ocr=self.ocr))
        self.lead_in.clear()

    def add_page(self, page: Page, name: str) -> None:
        """Another document within this one, such as an attachment. The main one has no name."""
        shift, _ = self.write(page.text)
        self._marks += [Mark(start=shift, label=name)] if name else []
        self._marks += (Mark(start=m.start + shift, label=_in(name, m.label)) for m in page.marks)
        for segment in page.segments:
            context = tuple((start + shift, end + shift) for start, end in segment.context)
            start, end = segment.start + shift, segment.end + shift
            self._segments.append(replace(segment, start=start, end=end, context=context))
        for part in page.unread:
            self.leave_out(_in(name, part.place), part.reason)
        for text in page.withheld:
            self.withhold(text)

    def leave_out(self, place: str, reason: str) -> None:
        self._unread.append(Unread(place=place, reason=reason))

    def withhold(self, text: str) -> None:
        if (text := " ".join(text.split())) and len(self._withheld) < _MOST_WITHHELD:
            self._withheld[text] = None

    def build(
        self, *, title: str | None = None, author: str | None = None, published: date | None = None
    ) -> Page:
        text = self._text.getvalue()
        self._text.close()
        return Page(
            text=text,
            title=label(title),
            author=label(author),
            published=published,
            marks=tuple(self._marks),
            segments=tuple(self._segments),
            unread=tuple(self._unread),
            withheld=tuple(self._withheld),
            reader=READER,
        )


def _in(document: str, place: str) -> str:
    return ", ".join(filter(None, (document, place)))
