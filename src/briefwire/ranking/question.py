"""A question as weighted terms, and how much of it a text holds."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from briefwire.ranking import weights
from briefwire.text.characters import UNSPACED
from briefwire.text.names import proper_names
from briefwire.text.terms import is_slight, terms

_ASKS_NO_FIGURE = re.compile(
    r"(?:^|[.,:] )(?:(?:by|to|from|with) )?(?:who|whom|whose|where|why|wer|wo|warum|qui|où|pourquoi"
    r"|¿?quién|¿?dónde|quem|onde|кто|где|почему)\b|[谁誰]|どこ|なぜ",
    re.IGNORECASE,
)
YEAR = re.compile(r"\b(?:1[89]|20)\d\d\b")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_POSSESSIVE = re.compile(r"(?:^|\b(?:was|were|is|are|did|does) )(\w{3,})['’]s\b")
_OF_SOMEONE = re.compile(r"\b(?:von|bei) ([A-ZÄÖÜ]\w+)")
_FISCAL_YEAR = re.compile(r"\bFY ?'?(?:20)?(\d\d)(?!\d)")
# The words with which any question is asked, whatever it is about.
_OF_ASKING = (
    "best compare comparison current describe difference effect explain find get give impact "
    "information know latest like many name need new overview please recent report research say "
    "summarise summarize summary tell total use want way work"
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
    names: frozenset[str]
    subjects: tuple[frozenset[str], ...]
    """The terms of each name that may be whom it is about."""
    figures: bool
    """Whether a figure could be the answer, as it cannot to "who"."""

    @classmethod
    def of(cls, question: str, synonyms: Iterable[str], language: str) -> "Wanted":
        question = _FISCAL_YEAR.sub(r"fiscal 20\1", question)
        asked = terms(question, language)
        others = [terms(synonym, language) for synonym in synonyms]
        named = proper_names(question, language)
        owners = [owner for owner in _owners(question, language) if terms(owner, language)]
        names = frozenset(terms(" ".join([*named, *owners]), language))
        # Beside a name, a short form is more often a currency or a measure.
        subjects = [name for name in named if not name.isupper()] or named
        subjects = owners if language == "de" else subjects or owners
        of_asking = set(terms(_OF_ASKING, language))

        def weight(term: str) -> float:
            if term in of_asking or is_slight(term):
                return weights.SLIGHT
            return weights.NAME if term in names else 1.0

        own = {term: weight(term) for term in asked}
        return cls(
            own=own,
            synonyms={
                t: weights.SYNONYM * weight(t) for other in others for t in other if t not in own
            },
            pairs=tuple(dict.fromkeys(p for phrase in (asked, *others) for p in pairwise(phrase))),
            names=names,
            subjects=tuple(frozenset(terms(name, language)) for name in subjects),
            figures=not _ASKS_NO_FIGURE.search(question),
        )

    @cached_property
    def weights(self) -> dict[str, float]:
        return self.own | self.synonyms

    @cached_property
    def years(self) -> set[str]:
        return set(filter(YEAR.fullmatch, self.own))

    @cached_property
    def telling(self) -> frozenset[str]:
        """The terms that say what the question is about."""
        return frozenset(term for term, weight in self.weights.items() if weight > weights.SLIGHT)

    def share(self, weight: float) -> float:
        """From 0 to 1, the part of the question that this much matched weight makes up."""
        return min(1.0, weight / self._whole) if self.own else 0.0

    @cached_property
    def _whole(self) -> float:
        return sum(
            weight * (weights.WITHIN_A_WORD if _UNSPACED.match(term) else 1)
            for term, weight in self.own.items()
        )

    def share_in(self, found: Container[str]) -> float:
        return self.share(sum(weight for term, weight in self.weights.items() if term in found))


def _owners(question: str, language: str) -> list[str]:
    """Names that grammar shows where capitals cannot: in German, or in a hasty question."""
    return (_OF_SOMEONE if language == "de" else _POSSESSIVE).findall(question)
