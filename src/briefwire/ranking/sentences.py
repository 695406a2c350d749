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
    replies: bool = False
    """It follows a line that asks a question, and says little without that."""

    @property
    def is_row(self) -> bool:
        return CELL_SEPARATOR in self.text


def sentences_of(outline: Outline, within: Sequence[Span] = ()) -> list[Sentence]:
    """Of the whole page, or of only these stretches."""
    page = outline.page
    sentences: list[Sentence] = []
    for line, spans in _lines(outline, within or [Span(0, len(page.text))]):
        index = outline.index(spans[0].start)
        kind = outline.segments[index].kind
        is_title = line == page.title and quotability(line) < SENTENCE
        is_declined = line.startswith(UNTICKED) and TICKED not in line
        unfit = is_title or is_declined or kind == "reference" or is_reference(line)
        for span in spans:
            text = page.text[span.start : span.end]
            opens = span is spans[0]
            replies = opens and bool(sentences) and _is_reply(span, text, kind, sentences[-1])
            fitness = 0.0 if unfit else SENTENCE if replies else _fitness(text, kind)
            tokens = count_tokens(text)
            sentences.append(Sentence(span, text, tokens, fitness, opens, index, kind, replies))
    return sentences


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
    for start, end in stretches:
        for line in _LINE.finditer(outline.page.text, start, end):
            spans = [Span(line.start() + a, line.start() + b) for a, b in split_sentences(line[0])]
            if spans and CELL_SEPARATOR in line[0] and len(line[0]) <= _LONGEST_ROW:
                spans = [Span(spans[0].start, spans[-1].end)]
            if spans:
                yield line[0].strip(), spans
