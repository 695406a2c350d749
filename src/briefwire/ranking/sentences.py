"""A page as sentences, each with what its form and place say about it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from briefwire.documents.symbols import TICKED, UNTICKED
from briefwire.documents.text import segments_of
from briefwire.ranking.quotable import SENTENCE, is_reference, quotability
from briefwire.schemas.page import CELL_SEPARATOR, Page
from briefwire.text.sentences import Span, split_sentences
from briefwire.text.tokens import count_tokens

_LONGEST_HEADING_TOKENS = 25
_LONGEST_ROW = 700
_POINTS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|His|She|Her|These|Those|That|Such|Both|The (?:latter|former|same)"
    r"|This(?! (?:study|paper|report|article|guide|trial))|But|And|Yet|However|Therefore|Thus"
    r"|Instead|In contrast|Er|Sie|Dies\w*|Il|Elle|Cela|Esto|Nó|Điều này)\b"
    r"|[a-z]+ |[这這它他她]|[こそ]れ"
)
_QUALIFIES = re.compile(r"(?:However|But|Yet|Nevertheless|Allerdings|Jedoch|Mais|Pero)\b|但|しかし")


@dataclass(frozen=True, slots=True)
class Sentence:
    span: Span
    text: str
    tokens: int
    quotability: float
    opens_line: bool
    heading: int | None
    """The position of the nearest heading above."""
    row: range | None = None
    """The positions of its whole line, if that is a table row: a cell says little by itself."""


def sentences_of(page: Page, within: Sequence[Span] = ()) -> list[Sentence]:
    """Of the whole page, or of only these stretches."""
    sentences: list[Sentence] = []
    heading, segments = None, segments_of(page)
    for spans in _lines(page.text, within or [Span(0, len(page.text))]):
        line = page.text[spans[0].start : spans[-1].end]
        at = bisect_right(segments, spans[0].start, key=lambda segment: segment.start)
        kind = segments[max(at - 1, 0)].kind
        is_title = line == page.title and quotability(line) < SENTENCE
        is_declined = line.startswith(UNTICKED) and TICKED not in line
        unfit = is_title or is_declined or kind == "reference" or is_reference(line)
        is_row = CELL_SEPARATOR in line and len(line) <= _LONGEST_ROW
        row = range(len(sentences), len(sentences) + len(spans)) if is_row else None
        for span in spans:
            text = page.text[span.start : span.end]
            fitness = 0.0 if unfit else quotability(text)
            sentences.append(
                Sentence(span, text, count_tokens(text), fitness, span is spans[0], heading, row)
            )
        last = sentences[-1]
        if last.opens_line and not last.quotability and last.tokens <= _LONGEST_HEADING_TOKENS:
            heading = len(sentences) - 1
    return sentences


def standing_alone(sentences: Sequence[Sentence], position: int) -> range:
    """A sentence with the one that it points back to, and the one that qualifies or ends it."""
    first = last = position
    sentence = sentences[position]
    if sentence.row:
        return sentence.row
    if not sentence.opens_line and _POINTS_BACK.match(sentence.text):
        first -= 1
    if position + 1 < len(sentences) and not (following := sentences[position + 1]).opens_line:
        is_cut_short = sentence.text.endswith((",", ";"))
        last += bool(following.quotability and (is_cut_short or _QUALIFIES.match(following.text)))
    return range(first, last + 1)


def _lines(text: str, stretches: Sequence[Span]) -> Iterator[list[Span]]:
    line: list[Span] = []
    for span in (
        Span(at + start, at + end)
        for at, until in stretches
        for start, end in split_sentences(text[at:until])
    ):
        if line and text.find("\n", line[-1].end, span.start) >= 0:
            yield line
            line = []
        line.append(span)
    if line:
        yield line
