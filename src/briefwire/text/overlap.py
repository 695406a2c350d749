"""Tells when two passages say the same thing."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from briefwire.text.stopwords import word_set
from briefwire.text.terms import terms, words

_SHARED_TERMS = 0.75
_SHARED_PAIRS = 0.5
_FOOTNOTE = re.compile(r"\[[0-9][0-9,–\- ]{0,20}\]")
_FIGURE = re.compile(r"(?:(?<![\w.])[-−])?\d+(?:[.,]\d+)*")
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nor|cannot|without|nicht|kein\w*|nie|ohne|pas|jamais|sans"
    r"|nunca|sin|não|sem|non|niet|geen|inte|không|chưa|tidak|не|нет|ні)\b"
    r"|n['’]t\b|[不没沒未无無않없]|ない|ません"
)
_OF_DEGREE = word_set(
    "more less fewer most least higher lower larger smaller better worse faster slower before after"
    " above below up down increase increased increases decrease decreased decreases rose fell"
    " thousand million billion trillion one two three four five six seven eight nine ten"
)


class _Gist(NamedTuple):
    terms: frozenset[str]
    pairs: frozenset[tuple[str, str]]
    decisive: tuple[frozenset[str], frozenset[str], int]
    """The figures, the words of degree and the count of negations: one of them turns the sense."""


def repeats(a: str, b: str) -> bool:
    """Whether the two say the same in nearly the same words.

    Passages that differ in a figure, a negation or a word of degree never do.
    """
    first, second = _gist(a), _gist(b)
    if first.decisive != second.decisive:
        return False
    if not first.pairs or not second.pairs:
        return words(a) == words(b)
    return (
        jaccard(first.terms, second.terms) >= _SHARED_TERMS
        and jaccard(first.pairs, second.pairs) >= _SHARED_PAIRS
    )


def jaccard(a: frozenset[object], b: frozenset[object]) -> float:
    """The share of all members that are in both sets."""
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared) if shared else 0.0


@lru_cache(maxsize=4096)
def _gist(text: str) -> _Gist:
    text = _FOOTNOTE.sub("", text)
    stems = terms(text)
    decisive = (
        frozenset(_FIGURE.findall(text)),
        _OF_DEGREE.intersection(words(text)),
        len(_NEGATION.findall(text.casefold())),
    )
    return _Gist(frozenset(stems), frozenset(pairwise(stems)), decisive)
