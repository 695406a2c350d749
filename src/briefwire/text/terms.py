"""Turns text into the terms that searching and ranking compare."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import chain

import Stemmer

from briefwire.text.scripts import MARKS, UNSPACED
from briefwire.text.stopwords import STOP_WORDS

# A decimal or a version is one word, and so is a name like C++ or C#.
_TAIL = r"(?:(?<=\d)(?:[.,]\d+)+|(?<=[A-Za-z])(?:\+\+|#)(?!\w))?"
_ASCII_WORD = re.compile(rf"[A-Za-z0-9]+{_TAIL}")
_WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]+|[{MARKS}]+)+{_TAIL}")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Hiragana is mostly grammar, and these characters are; the words lie between them.
_PARTICLES = re.compile("[\u3041-\u3096]+|[的了吗呢是]|[为為]?什[么麼]|如何|怎[么样麼樣]|哪些?")
_LONGEST_STEMMED = 60


def words(text: str) -> list[str]:
    """Every word, normalised and case-folded. A run of an unspaced script counts as one."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(_normalised(text).casefold())


def terms(text: str, language: str = "en") -> list[str]:
    """The stems of the content words, in order; for unspaced scripts, pairs of characters."""
    return list(chain.from_iterable(map(_analyser(_primary(language)), words(text))))


def keywords(text: str, language: str, limit: int) -> list[str]:
    """The first `limit` distinct content words, spelled as in the text."""
    stop_words = _stop_words(_primary(language))
    found: dict[str, str] = {}
    for run in _WORD.findall(_normalised(text)):
        for word in _PARTICLES.sub(" ", run).split() or [run]:
            if not _is_stop_word(word, stop_words):
                found.setdefault(word.casefold(), word)
    return list(found.values())[:limit]


def is_slight(term: str) -> bool:
    """Whether a term says little: a lone letter or digit, or a pair that holds a particle."""
    return len(term) == 1 if term.isascii() else bool(_PARTICLES.search(term))


def _is_stop_word(word: str, stop_words: frozenset[str]) -> bool:
    is_acronym = len(word) > 1 and word.isupper()  # WHO, IT
    return word.casefold() in stop_words and not is_acronym


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u00ad", "")


def _primary(language: str) -> str:
    return language.partition("-")[0].lower()


def _stop_words(language: str) -> frozenset[str]:
    return STOP_WORDS.get(language, STOP_WORDS["en"])


@lru_cache(maxsize=8)
def _analyser(language: str) -> Callable[[str], tuple[str, ...]]:
    """From a word to its terms. Text repeats its words, so nearly every call is a cache hit."""
    stop_words = _stop_words(language)
    stemmer = _stemmer(language)
    stemming = threading.Lock()  # A stemmer keeps state between its steps.

    @lru_cache(maxsize=1 << 16)
    def analyse(word: str) -> tuple[str, ...]:
        if word in stop_words:
            return ()
        if _UNSPACED.match(word):
            return tuple(word[at : at + 2] for at in range(max(1, len(word) - 1)))
        if len(word) <= _LONGEST_STEMMED:
            with stemming:
                word = stemmer.stemWord(word) or word
        bare = word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word))
        return (bare,) if bare else ()

    return analyse


def _stemmer(language: str) -> Stemmer.Stemmer:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        # Texts in the languages that have no stemmer borrow English words, and little else changes.
        return Stemmer.Stemmer("en", 0)
