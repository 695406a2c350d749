"""A page as sentences, each with what its form and place say about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from briefwire.documents.outline import Outline
from briefwire.documents.symbols import TICKED, UNTICKED
from briefwire.ranking.quotable import FRAGMENT, SENTENCE, is_reference, quotability
from briefwire.schemas.page import CELL_SEPARATOR, SegmentKind
from briefwire.text.sentences import Span, points_back, split_sentences
from briefwire.text.tokens import count_tokens

_LONGEST_ROW = 1500
_LINE = re.compile(r"[^\n]+")
_QUALIFIES = re.compile(r"(?:However|But|Yet|Nevertheless|Allerdings|Jedoch|Mais|Pero)\b|但|しかし")


@dataclass(frozen=True, slots=True)
class Sentence:
    """The least that can be quoted. A table's row is one, since a cell says little by itself."""

    span: Span
    text: str
    tokens: int
    quotability: float
    opens_line: bool
    segment: int
    kind: SegmentKind

    @property
    def is_row(self) -> bool:
        return CELL_SEPARATOR in self.text


def sentences_of(outline: Outline, within: Sequence[Span] = ()) -> list[Sentence]:
    """Of the whole page, or of only these stretches."""
    page, sentences = outline.page, []
    for line, spans in _lines(outline, within or [Span(0, len(page.text))]):
        index = outline.index(spans[0].start)
        kind = outline.segments[index].kind
        is_title = line == page.title and quotability(line) < SENTENCE
        is_declined = line.startswith(UNTICKED) and TICKED not in line
        unfit = is_title or is_declined or kind == "reference" or is_reference(line)
        for span in spans:
            text = page.text[span.start : span.end]
            fitness = 0.0 if unfit else _fitness(text, kind)
            opens = span is spans[0]
            sentences.append(Sentence(span, text, count_tokens(text), fitness, opens, index, kind))
    return sentences


def standing_alone(sentences: Sequence[Sentence], position: int) -> range:
    """A sentence with the one that it points back to, and the one that qualifies or ends it."""
    first = last = position
    sentence = sentences[position]
    if not sentence.opens_line and points_back(sentence.text):
        first -= 1
    if position + 1 < len(sentences) and not (following := sentences[position + 1]).opens_line:
        is_cut_short = sentence.text.endswith((",", ";"))
        last += bool(following.quotability and (is_cut_short or _QUALIFIES.match(following.text)))
    return range(first, last + 1)


def _fitness(text: str, kind: SegmentKind) -> float:
    if kind == "table" and ": " in text:
        return SENTENCE  # Its cells are named, so it says what they are.
    fitness = quotability(text)
    return min(fitness, FRAGMENT) if kind == "heading" else fitness


def _lines(outline: Outline, stretches: Sequence[Span]) -> Iterator[tuple[str, list[Span]]]:
    for start, end in stretches:
        for line in _LINE.finditer(outline.page.text, start, end):
            spans = [Span(line.start() + a, line.start() + b) for a, b in split_sentences(line[0])]
            if spans and CELL_SEPARATOR in line[0] and len(line[0]) <= _LONGEST_ROW:
                spans = [Span(spans[0].start, spans[-1].end)]
            if spans:
                yield line[0].strip(), spans
