"""Tells when two passages say the same thing.

A false "yes" hides a disagreement and passes it off as agreement, so every doubt is a "no".
"""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from briefwire.text.sentences import FOOTNOTE
from briefwire.text.stopwords import word_set
from briefwire.text.terms import terms, words

_Label = TypeVar("_Label")

_SHARED_TERMS = 0.75
_FIGURE = re.compile(r"(?:(?<![\w.])[-−])?\d+(?:[.,]\d+)*|[%$€£¥<>≤≥]")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NEGATION = re.compile(
    r"\b(?:no|not|never|none|neither|nor|cannot|without|nicht|kein\w*|nie|ohne|pas|jamais|sans"
    r"|nunca|sin|não|sem|non|niet|geen|inte|không|chưa|tidak|не|нет|ні)\b"
    r"|n['’]t\b|[不没沒未无無않없]|ない|ません"
)
_BY = re.compile(r"\b(?:by|von|vom|durch|par|por|pel[oa]|da|dall?a?|door)\b(?! \W?\d)|被", re.I)
_CAPITALISED = re.compile(r"(?<=\w )[A-Z]\w+")
_QUALIFIERS = word_set(
    "more less fewer most least before after above below may might could must only some all "
    "almost nearly rarely failed denied thousand million billion trillion"
)


class _Gist(NamedTuple):
    terms: tuple[str, ...]
    distinct: frozenset[str]
    decisive: tuple[tuple[str, ...], frozenset[str], int]
    """The figures, the qualifiers and the count of negations: any one can turn the sense."""
    agents: frozenset[str]
    """The first term after each "by", which is a stop word and yet says who did it."""
    names: frozenset[str]
    """The terms with a capital within the sentence: "Acme Pro" is not "Acme"."""


def repeats(a: str, b: str) -> bool:
    """Whether the two say the same in nearly the same words.

    One may add a few words, or move a phrase. It may not replace a word, or differ in a figure,
    a name, a negation or a qualifier.
    """
    return _agree(_gist(a), _gist(b))


class Said(Generic[_Label]):
    """Passages seen so far, which a new one is checked against without trying each."""

    def __init__(self) -> None:
        self._alike: defaultdict[object, list[tuple[_Gist, _Label]]] = defaultdict(list)

    def add(self, text: str, label: _Label) -> None:
        gist = _gist(text)
        self._alike[gist.decisive].append((gist, label))

    def find(self, text: str) -> _Label | None:
        """The label of the first passage that `text` repeats."""
        gist = _gist(text)
        alike = self._alike.get(gist.decisive, ())
        return next((label for other, label in alike if _agree(gist, other)), None)


def _agree(a: _Gist, b: _Gist) -> bool:
    short, long = (a, b) if len(a.distinct) <= len(b.distinct) else (b, a)
    return (
        short.distinct <= long.distinct
        and short.decisive == long.decisive
        and len(short.distinct) >= _SHARED_TERMS * len(long.distinct)
        and short.agents == long.agents & short.distinct
        and long.names <= short.distinct
        and _in_same_order(short, long)
    )


def _in_same_order(short: _Gist, long: _Gist) -> bool:
    """But for a phrase moved from one end to the other: "A bought B" is not "B bought A"."""
    shared = (term for term in long.terms if term in short.distinct)
    ours, theirs = list(dict.fromkeys(short.terms)), list(dict.fromkeys(shared))
    moved = theirs.index(ours[0])
    # Of two terms, to move one is to swap them: "A is in B" and "B is in A".
    return ours == theirs[moved:] + theirs[:moved] and (not moved or len(ours) > 2)


@lru_cache(maxsize=4096)
def _gist(text: str) -> _Gist:
    text = FOOTNOTE.sub("", text.lower() if text.isupper() else text)
    stems = terms(text) or words(text) or [text.strip()]
    figures = _FIGURE.findall(text)
    # A year may stand anywhere; the order of other figures says which is which.
    figures.sort(key=lambda figure: bool(_YEAR.fullmatch(figure)))
    negations = len(_NEGATION.findall(text.casefold()))
    decisive = (tuple(figures), _QUALIFIERS.intersection(words(text)), negations)
    agents = frozenset(term for rest in _BY.split(text)[1:] for term in terms(rest)[:1])
    names = frozenset(terms(" ".join(_CAPITALISED.findall(text))))
    return _Gist(tuple(stems), frozenset(stems), decisive, agents, names)
