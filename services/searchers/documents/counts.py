"""How often each term occurs in a document, kept as hashes rather than text."""

import zlib
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from briefwire.schemas.pages import Page
from briefwire.text.terms import terms

TITLE_WEIGHT = 3


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode())


@dataclass(frozen=True)
class Counts:
    """Eight bytes a distinct term, so that ten thousand documents fit in memory."""

    hashes: "array[int]"
    """Sorted."""
    counts: "array[int]"

    @classmethod
    def of(cls, page: Page, language: str) -> "Counts":
        hashed: dict[int, int] = {}
        for text, times in ((page.title, TITLE_WEIGHT), *_by_frequency(page.text)):
            for key in map(term_hash, terms(text, language)):
                hashed[key] = hashed.get(key, 0) + times
        hashes = sorted(hashed)
        return cls(array("I", hashes), array("I", map(hashed.__getitem__, hashes)))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Counts":
        half = len(data) // 2
        return cls(array("I", data[:half]), array("I", data[half:]))

    def to_bytes(self) -> bytes:
        return self.hashes.tobytes() + self.counts.tobytes()

    def count(self, hashed: int) -> int:
        at = bisect_left(self.hashes, hashed)
        return self.counts[at] if at < len(self.hashes) and self.hashes[at] == hashed else 0


def _by_frequency(text: str) -> Iterator[tuple[str, int]]:
    """Each word once, among the words that occur as often, so that it is analysed only once.

    ASCII words are kept apart because `terms` is much faster on them.
    """
    found: Counter[str] = Counter()
    for line in text.split("\n"):  # In steps, so that other threads get to run.
        found.update(line.split())
    groups: dict[tuple[int, bool], list[str]] = {}
    for word, times in found.items():
        groups.setdefault((times, word.isascii()), []).append(word)
    return ((" ".join(words), times) for (times, _), words in groups.items())
