"""Which of some texts have a term."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise


class Postings:
    def __init__(self, texts: list[list[str]]) -> None:
        """Each text is its terms, in order."""
        self.texts = texts
        self.usual_length = sum(map(len, texts)) / max(len(texts), 1) or 1
        self._mentions: defaultdict[str, list[int]] = defaultdict(list)
        self._counted: dict[str, Counter[int]] = {}
        for index, found in enumerate(texts):
            for term in found:
                self._mentions[term].append(index)

    def of(self, term: str) -> Mapping[int, int]:
        """By index, how often each text that has the term does. Few terms are ever asked for."""
        if term not in self._counted:
            self._counted[term] = Counter(self._mentions.get(term, ()))
        return self._counted[term]

    def side_by_side(
        self, pairs: Iterable[tuple[str, str]], rarity: Mapping[str, float]
    ) -> Iterator[tuple[int, float]]:
        """For each pair that a text has, the text and the commoner term's weight."""
        for first, second in pairs:
            if first in rarity and second in rarity:
                for index in sorted(self.of(first).keys() & self.of(second).keys()):
                    if (first, second) in pairwise(self.texts[index]):
                        yield index, min(rarity[first], rarity[second])
