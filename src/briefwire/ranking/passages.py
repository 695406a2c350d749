"""Cuts a page into passages: whole paragraphs, lists and tables, each with its own heading."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from briefwire.ranking.sentences import Sentence

LONGEST_TABLE = 2500
"""Tokens. A longer one is cut into runs of rows, which carry the names of their columns."""
_LONGEST_PROSE = 450
_PIECE = 200
_SHORT = 40
"""A shorter block, such as a price or a byline, means little without the next."""
_LEADS_ON = ("heading", "caption")


def cut_passages(sentences: Sequence[Sentence], longest: int = LONGEST_TABLE) -> list[range]:
    """Each passage as the positions of its sentences. None but a lone sentence tops `longest`."""
    passages: list[range] = []
    size = 0
    for block in _blocks(sentences, longest):
        tokens = sum(sentences[at].tokens for at in block)
        if passages and size + tokens <= longest and _joins(sentences, passages[-1], block, size):
            passages[-1], size = range(passages[-1].start, block.stop), size + tokens
        else:
            passages.append(block)
            size = tokens
    return passages


def _blocks(sentences: Sequence[Sentence], longest: int) -> Iterator[range]:
    """The segments, with those that are too long in pieces. A bibliography is no evidence."""
    for _, group in groupby(range(len(sentences)), key=lambda at: sentences[at].segment):
        positions = list(group)
        kind = sentences[positions[0]].kind
        if kind == "reference":
            continue
        limit = min(longest, LONGEST_TABLE if kind in ("table", "code") else _LONGEST_PROSE)
        if sum(sentences[at].tokens for at in positions) > limit:
            limit = min(limit, _PIECE)
        start, size = positions[0], 0
        for at in positions:
            size += sentences[at].tokens
            if at > start and (size > limit or not _adjoin(sentences[at - 1], sentences[at])):
                yield range(start, at)
                start, size = at, sentences[at].tokens
        yield range(start, positions[-1] + 1)


def _joins(sentences: Sequence[Sentence], passage: range, block: range, size: int) -> bool:
    last, first = sentences[passage[-1]], sentences[block[0]]
    if passage.stop != block.start or last.segment == first.segment or not _adjoin(last, first):
        return False
    if first.kind == "heading":
        return last.kind == "heading" and size < _PIECE
    if last.kind in _LEADS_ON or size < _SHORT or last.text.endswith((":", "：")):
        return True
    if last.kind == "table":
        return first.kind in ("table", "caption", "footnote")
    return last.kind == first.kind == "item" and size < _PIECE


def _adjoin(first: Sentence, second: Sentence) -> bool:
    """Of a very long page only some lines are ranked, and an indent is no longer than this."""
    return second.span.start - first.span.end <= 80
