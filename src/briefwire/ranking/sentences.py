"""A page as sentences, each with what its form and place say about it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from briefwire.documents.outline import Outline
from briefwire.documents.symbols import TICKED, UNTICKED
from briefwire.ranking.quotable import FRAGMENT, SENTENCE, is_reference, quotability
from briefwire.schemas.page import CELL_SEPARATOR, SegmentKind
from briefwire.text.names import proper_names
from briefwire.text.sentences import Span, points_back, split_sentences, trimmed
from briefwire.text.tokens import count_tokens

_LONGEST_ROW = 1500
_LINE = re.compile(r"[^\n]+")
_QUALIFIES = re.compile(r"(?:However|But|Yet|Nevertheless|Allerdings|Jedoch|Mais|Pero)\b|但|しかし")


class Sentence(NamedTuple):
    """The least that can be quoted. A table's row is one, since a cell says little by itself."""

    span: Span
    text: str
    tokens: int
    line: str
    is_title: bool
    """Its line is the page's title."""
    opens_line: bool
    segment: int
    kind: SegmentKind
    replies: bool = False
    """It follows a line that asks a question, and says little without that."""

    @property
    def is_row(self) -> bool:
        return CELL_SEPARATOR in self.text

    @property
    def quotability(self) -> float:
        """Worked out on demand, since few sentences are ever candidates."""
        line = self.line
        is_title = self.is_title and quotability(line) < SENTENCE
        is_declined = line.startswith(UNTICKED) and TICKED not in line
        if is_title or is_declined or self.kind == "reference" or is_reference(line):
            return 0.0
        return SENTENCE if self.replies else _fitness(self.text, self.kind)


def sentences_of(outline: Outline, within: Sequence[Span] = ()) -> Iterator[Sentence]:
    """Of the whole page, or of only these stretches."""
    page, last = outline.page, None
    for line, spans in _lines(outline, within or [Span(0, len(page.text))]):
        index, is_title = outline.index(spans[0].start), line == page.title
        kind = outline.segments[index].kind
        for span in spans:
            text = page.text[span.start : span.end]
            opens = span is spans[0]
            replies = opens and last is not None and _is_reply(span, text, kind, last)
            tokens = count_tokens(text)
            yield (
                last := Sentence(span, text, tokens, line, is_title, opens, index, kind, replies)
            )


def names_anyone(sentences: Iterable[Sentence], language: str) -> bool:
    """Whether their prose has a proper name."""
    return any(proper_names(one.text, language) for one in sentences if one.quotability == SENTENCE)


def standing_alone(sentences: Sequence[Sentence], position: int) -> range:
    """A sentence with the one that it points back to, and the one that qualifies or ends it."""
    first = last = position
    sentence = sentences[position]
    is_asked_above = sentence.replies and sentences[position - 1].kind != "heading"
    if is_asked_above or (not sentence.opens_line and points_back(sentence.text)):
        first -= 1
    if position + 1 < len(sentences) and not (following := sentences[position + 1]).opens_line:
        is_cut_short = sentence.text.endswith((",", ";"))
        last += bool(following.quotability and (is_cut_short or _QUALIFIES.match(following.text)))
    return range(first, last + 1)


def _is_reply(span: Span, text: str, kind: SegmentKind, before: Sentence) -> bool:
    is_asked = before.opens_line and before.text.endswith(("?", "？"))
    is_prose = kind in ("paragraph", "item") and text.endswith((".", "!", "。"))
    return is_asked and is_prose and span.start - before.span.end < 3


def _fitness(text: str, kind: SegmentKind) -> float:
    if kind == "table" and ": " in text:
        return SENTENCE  # Its cells are named, so it says what they are.
    fitness = quotability(text)
    return min(fitness, FRAGMENT) if kind == "heading" else fitness


def _lines(outline: Outline, stretches: Sequence[Span]) -> Iterator[tuple[str, list[Span]]]:
    text = outline.page.text
    for start, end in stretches:
        for line in _LINE.finditer(text, start, end):
            if CELL_SEPARATOR in line[0] and len(line[0]) <= _LONGEST_ROW:
                spans = list(trimmed(text, *line.span()))
            else:
                spans = split_sentences(text, *line.span())
            if spans:
                yield line[0].strip(), spans
