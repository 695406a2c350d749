"""Scores a text against a question's gold evidence."""

import re

SHINGLE_WORDS = 5
FOUND_SHARE = 0.8


def found_parts(question: dict, text: str) -> tuple[int, int]:
    """How many parts of the question have their evidence in `text`, and how many there are.

    A part is found when 80% of the five-word sequences of one of its quotes are there.
    """
    return found_in_any(question, [text])


def found_in_any(question: dict, texts: list[str]) -> tuple[int, int]:
    """The same, where a quote must be within one of the texts."""
    seen = [_shingles(text) for text in texts]
    found: dict[int, bool] = {}
    for position, evidence in enumerate(question["evidence"]):
        part, wanted = evidence.get("part", position), _shingles(evidence["text"] or "")
        is_there = bool(wanted) and any(len(wanted & s) >= FOUND_SHARE * len(wanted) for s in seen)
        found[part] = found.get(part, False) or is_there
    return sum(found.values()), len(found)


def _shingles(text: str) -> set[tuple[str, ...]]:
    unescaped = re.sub(r"\\+(u[0-9a-f]{4}|x[0-9a-f]{2}|[nrt])", " ", text)  # A prompt may be JSON.
    words = re.findall(r"[a-z0-9]+", unescaped.lower())
    starts = range(len(words) - SHINGLE_WORDS + 1)
    return {tuple(words[start : start + SHINGLE_WORDS]) for start in starts}
