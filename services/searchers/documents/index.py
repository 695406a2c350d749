"""BM25 over whole documents and their names."""

import math
import os
from array import array
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import add

from briefwire.schemas.pages import Document
from briefwire.services.searchers.documents.counts import TITLE_WEIGHT, Counts, term_hash
from briefwire.text.terms import terms

_K1, _B = 1.2, 0.75
_REMEMBERED_TERMS = 512  # A run's queries keep repeating the words of its topic.


class Index:
    def __init__(self, entries: Sequence[tuple[Document, Counts]], language: str) -> None:
        self._entries = entries
        self._language = language
        self._names = [Counter(terms(os.path.splitext(d.name)[0], language)) for d, _ in entries]
        lengths = [sum(counts.counts) + 1 for _, counts in entries]
        mean = sum(lengths) / max(len(lengths), 1)
        self._saturation = [_K1 * (1 - _B + _B * length / mean) for length in lengths]
        self._weights = lru_cache(_REMEMBERED_TERMS)(self._weigh)

    def ranked(self, query: str) -> list[Document]:
        """Every document, best first. Those that match nothing come last, in the given order."""
        scores = [0.0] * len(self._entries)
        for term in dict.fromkeys(terms(query, self._language)):
            scores = list(map(add, scores, self._weights(term)))
        order = sorted(range(len(scores)), key=lambda at: -scores[at])
        return [self._entries[at][0] for at in order]

    def _weigh(self, term: str) -> Sequence[float]:
        """What the term adds to each document's score."""
        hashed = term_hash(term)
        frequencies = [
            counts.count(hashed) + TITLE_WEIGHT * name.get(term, 0)
            for (_, counts), name in zip(self._entries, self._names, strict=True)
        ]
        without = frequencies.count(0)
        rarity = math.log(1 + (without + 0.5) / (len(frequencies) - without + 0.5))
        pairs = zip(frequencies, self._saturation, strict=True)
        return array("f", [rarity * count / (count + saturation) for count, saturation in pairs])
