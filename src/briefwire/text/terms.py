"""Turns text into the terms that searching and ranking compare."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import Stemmer

from briefwire.text.arabic import light_stem
from briefwire.text.characters import MARKS, UNSPACED
from briefwire.text.stopwords import STOP_WORDS

# A decimal or a version is one word, and so is a name like C++ or C#.
_TAIL = r"(?:(?<=\d)(?:[.,]\d+)+|(?<=[A-Za-z])(?:\+\+|#)(?!\w))?"
_ASCII_WORD = re.compile(rf"[A-Za-z0-9]+{_TAIL}")
_WORD = re.compile(rf"[{UNSPACED}]+|(?:[^\W_{UNSPACED}]+|[{MARKS}]+)+{_TAIL}")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Hiragana is mostly grammar, and these characters are; the words lie between them.
_PARTICLES = re.compile("[\u3041-\u3096]+|[的了吗呢是]|[为為]?什[么麼]|如何|怎[么样麼樣]|哪些?")
_LONGEST_WORD = 60
_MOST_REMEMBERED = 100_000


def words(text: str) -> list[str]:
    """Every word, normalised and case-folded. A run of an unspaced script counts as one."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return _WORD.findall(_normalised(text).casefold())


def terms(text: str, language: str = "en") -> list[str]:
    """The stems of the content words, in order; for unspaced scripts, pairs of characters."""
    return list(chain.from_iterable(map(_analyser(primary(language)).__getitem__, text.split())))


def distinct_terms(text: str, language: str) -> set[str]:
    chunks: set[str] = set()
    for line in text.split("\n"):  # In steps, so that a long text's words are never all held.
        chunks.update(line.split())
    return set(terms(" ".join(chunks), language))


def keywords(text: str, language: str, limit: int) -> list[str]:
    """The first `limit` distinct content words, spelled as in the text."""
    stop_words = _stop_words(primary(language))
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


def _stop_words(language: str) -> frozenset[str]:
    return STOP_WORDS.get(language, STOP_WORDS["en"])


class _Analyser(dict[str, tuple[str, ...]]):
    """The terms of whatever stands between two spaces. Text repeats itself, so they are kept."""

    def __init__(self, language: str) -> None:
        self._stop_words = _stop_words(language)
        self._stem_word = light_stem if language == "ar" else _stemmer(language).stemWord
        self._stemming = threading.Lock()  # A stemmer keeps state between its steps.

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        found = tuple(self._terms(chunk))
        if len(chunk) <= _LONGEST_WORD:
            if len(self) >= _MOST_REMEMBERED:
                self.clear()
            self[chunk] = found
        return found

    def _terms(self, chunk: str) -> Iterator[str]:
        # "WHO" and "IT" are names. Among other capitals, "AND" is one too, and matches little.
        is_acronym = chunk.isupper() and sum(map(str.isalpha, chunk)) > 1
        for word in words(chunk):
            if _UNSPACED.match(word):
                yield from (word[at : at + 2] for at in range(max(1, len(word) - 1)))
            elif (is_acronym or word not in self._stop_words) and (stem := self._stem(word)):
                yield stem

    def _stem(self, word: str) -> str:
        if len(word) <= _LONGEST_WORD:
            with self._stemming:
                word = self._stem_word(word) or word
        return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word))


_analyser = lru_cache(maxsize=8)(_Analyser)


def _stemmer(language: str) -> Stemmer.Stemmer:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        # Texts in the languages that have no stemmer borrow English words, and little else changes.
        return Stemmer.Stemmer("en", 0)


def primary(language: str) -> str:
    """The language without its script or region: "pt" for "pt-BR"."""
    return language.partition("-")[0].lower()
