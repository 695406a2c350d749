"""How often each term occurs in a document, kept in a form that holds none of its words."""

import hashlib
from array import array
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass

from briefwire.schemas.pages import Page
from briefwire.text.terms import terms

TITLE_WEIGHT = 3
_BATCH_LINES = 200  # Between batches other threads get to run, and the terms are let go.


@dataclass(frozen=True)
class Counts:
    """Terms are hashed with the document's own digest as the key.

    So one who lacks the document cannot even test whether a word was in it.
    """

    hashes: "array[int]"
    """Sorted."""
    counts: "array[int]"

    @classmethod
    def of(cls, page: Page, sha256: str, language: str) -> "Counts":
        found = Counter(terms(page.title, language) * TITLE_WEIGHT)
        lines = page.text.split("\n")
        for start in range(0, len(lines), _BATCH_LINES):
            found.update(terms("\n".join(lines[start : start + _BATCH_LINES]), language))
        key = sha256.encode()
        hashed = {_hash(term, key): count for term, count in found.items()}
        hashes = sorted(hashed)
        return cls(array("I", hashes), array("I", map(hashed.__getitem__, hashes)))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Counts":
        half = len(data) // 2
        return cls(array("I", data[:half]), array("I", data[half:]))

    def to_bytes(self) -> bytes:
        return self.hashes.tobytes() + self.counts.tobytes()

    def count(self, term: str, sha256: str) -> int:
        hashed = _hash(term, sha256.encode())
        at = bisect_left(self.hashes, hashed)
        return self.counts[at] if at < len(self.hashes) and self.hashes[at] == hashed else 0


def _hash(term: str, key: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(key + term.encode(), digest_size=4).digest())
