"""A question as weighted terms, and how much of it a text holds."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import pairwise

from briefwire.text.terms import is_slight, terms

_NAME = 1.5
_SYNONYM = 0.6
_SLIGHT = 0.3
# Not `proper_names`: these weights pick the passages, and stored replies are keyed by those.
# Any word may open a sentence with a capital; there, only what follows shows it to be a name.
_CAPITALISED = re.compile(r"(?<![.?!] )(?<!^)\b[A-Z]\w+|\b[A-Z]\w+(?= [A-Z]|:)|\b\w+[A-Z]\w*")
# The words with which any question is asked, whatever it is about.
_OF_ASKING = (
    "best compare comparison current describe difference effect explain find get give impact "
    "information know latest like many name need new overview please recent report research say "
    "summarise summarize summary tell use want way work"
)


@dataclass(frozen=True)
class Wanted:
    """What a text would hold if it answered one question."""

    own: dict[str, float]
    """The question's terms, each with its weight."""
    synonyms: dict[str, float]
    """They add to a match, and their absence takes nothing from it."""
    pairs: tuple[tuple[str, str], ...]
    """Terms that stand next to each other."""

    @classmethod
    def of(cls, question: str, synonyms: Iterable[str], language: str) -> "Wanted":
        asked = terms(question, language)
        others = [terms(synonym, language) for synonym in synonyms]
        names = set(terms(" ".join(_CAPITALISED.findall(question)), language))
        of_asking = set(terms(_OF_ASKING, language))

        def weight(term: str) -> float:
            if term in of_asking or is_slight(term):
                return _SLIGHT
            return _NAME if term in names else 1.0

        own = {term: weight(term) for term in asked}
        return cls(
            own=own,
            synonyms={t: _SYNONYM * weight(t) for other in others for t in other if t not in own},
            pairs=tuple(dict.fromkeys(p for phrase in (asked, *others) for p in pairwise(phrase))),
        )

    @property
    def weights(self) -> dict[str, float]:
        return self.own | self.synonyms

    @property
    def telling(self) -> frozenset[str]:
        """The terms that say what the question is about."""
        return frozenset(term for term, weight in self.weights.items() if weight > _SLIGHT)

    def share(self, weight: float) -> float:
        """From 0 to 1, the part of the question that this much matched weight makes up."""
        return min(1.0, weight / sum(self.own.values())) if self.own else 0.0

    def share_in(self, found: Container[str]) -> float:
        return self.share(sum(weight for term, weight in self.weights.items() if term in found))
