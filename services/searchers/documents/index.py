"""BM25 over whole documents and their names."""

import math
import os
from collections import Counter
from collections.abc import Sequence

from briefwire.schemas.pages import Document
from briefwire.services.searchers.documents.counts import TITLE_WEIGHT, Counts, term_hash
from briefwire.text.terms import terms

_K1, _B = 1.2, 0.75


class Index:
    def __init__(self, entries: Sequence[tuple[Document, Counts]], language: str) -> None:
        self._entries = entries
        self._language = language
        self._names = [Counter(terms(os.path.splitext(d.name)[0], language)) for d, _ in entries]
        lengths = [sum(counts.counts) + 1 for _, counts in entries]
        mean = sum(lengths) / max(len(lengths), 1)
        self._saturation = [_K1 * (1 - _B + _B * length / mean) for length in lengths]

    def ranked(self, query: str) -> list[Document]:
        """Every document, best first. Those that match nothing come last, in the given order."""
        scores = [0.0] * len(self._entries)
        for term in dict.fromkeys(terms(query, self._language)):
            found = self._frequencies(term)
            rarity = math.log(1 + (len(scores) - len(found) + 0.5) / (len(found) + 0.5))
            for at, frequency in found.items():
                scores[at] += rarity * frequency / (frequency + self._saturation[at])
        order = sorted(range(len(scores)), key=lambda at: -scores[at])
        return [self._entries[at][0] for at in order]

    def _frequencies(self, term: str) -> dict[int, int]:
        hashed = term_hash(term)
        frequencies = (
            counts.count(hashed) + TITLE_WEIGHT * name.get(term, 0)
            for (_, counts), name in zip(self._entries, self._names, strict=True)
        )
        return {at: frequency for at, frequency in enumerate(frequencies) if frequency}
