"""Finding the names in a statement, and looking for them in a source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from briefwire.checking.languages import folded

_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W_\u2e80-\uffff]+")
_JOINERS = frozenset({"of", "for", "and", "the", "de", "on"})
_NOUNS_HAVE_CAPITALS = frozenset({"de", "lb"})
_NO_NAME = frozenset(
    "i mr mrs ms dr prof st jr sr inc ltd corp co monday tuesday wednesday thursday friday"  # noqa: SIM905
    " saturday sunday usd eur gbp".split()
)
_OPENS_A_CLAUSE = re.compile(r"(?:\A|[.!?:;。]\s|[\"“„«(\[]|(?<!\w)')[\W_]*\Z")
# What follows an opening word that is a name, and not a noun such as "Research" or "Users".
_ACTS = re.compile(
    r"(?<!ing)(?<!ion)(?<!ment)(?<!nce)(?<!rch)(?<!ry)(?<!ne)(?<!er)(?<![sh])(?<!It)(?<!he)(?<!hey)"
    r"(?:'s\b| (?:et al|said|says|told|wrote|announced|acquired|charges|sells|launched)\b)"
)
_STEM = 5


@dataclass(frozen=True)
class Vocabulary:
    """The words of a source, ready for looking up names."""

    text: str

    @cached_property
    def _words(self) -> frozenset[str]:
        words = [word.replace(".", "") for word in _WORD.findall(folded(self.text))]
        joined = map("".join, pairwise(words))
        return frozenset([*words, *joined])

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(word[:_STEM] for word in self._words)

    @cached_property
    def _initials(self) -> str:
        words = (word for word in _WORD.findall(self.text) if word not in _JOINERS)
        return "".join(word[0] for word in words).casefold()

    @cached_property
    def _acronyms(self) -> frozenset[str]:
        return frozenset(w.replace(".", "") for w in _WORD.findall(self.text) if w.isupper())

    def has(self, name: tuple[str, ...]) -> bool:
        """Whether the source has the name, inflected, abbreviated or spelt out as it may be."""
        if len(name) > 1 and "".join(word[0] for word in name) in self._acronyms:
            return True
        return all(map(self._has_word, name))

    def _has_word(self, word: str) -> bool:
        key = folded(word)
        if self._words & {key, key + "s", key.removesuffix("s")}:
            return True
        if not word.isalpha():
            return False
        if word.removesuffix("s").isupper():
            return word.removesuffix("s").casefold() in self._initials
        return len(key) >= _STEM and key[:_STEM] in self._stems


def names_in(text: str, language: str, translated: bool) -> list[tuple[str, ...]]:
    """Each run of words that capitals mark as a name.

    A translation may respell names, so there only coinages such as "iPhone" and "H100" count.
    """
    capitals_tell = not translated and language not in _NOUNS_HAVE_CAPITALS
    names: list[tuple[str, ...]] = []
    end = -2
    for match in _named_words(text, capitals_tell, translated):
        word = match[0].replace(".", "")
        if text[end : match.start()] in (" ", "-") and names:
            names[-1] += (word,)
        else:
            names.append((word,))
        end = match.end()
    return names


def _named_words(text: str, capitals_tell: bool, translated: bool) -> Iterator[re.Match[str]]:
    for match in _WORD.finditer(text):
        word = match[0]
        if word.islower() or not word[0].isalpha() or len(word) < 2 or word.lower() in _NO_NAME:
            continue
        if word.isalpha() and word.istitle():
            opens = _OPENS_A_CLAUSE.search(text, max(0, match.start() - 6), match.start())
            named = capitals_tell and (not opens or bool(_ACTS.match(text, match.end())))
        else:
            acronym = word.replace(".", "").isalpha() and word.removesuffix("s").isupper()
            named = word != word.lower() and not (acronym and translated)
        if named:
            yield match
