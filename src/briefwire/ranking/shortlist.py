"""Of a page too long to rank sentence by sentence, the lines that have the rarest asked words."""

import heapq
import math
import re
from array import array
from collections import Counter

from briefwire.text.sentences import Span
from briefwire.text.terms import terms

LONGEST_RANKED = 2_000_000
"""Characters: some 500 pages. Ranking takes twenty times a text's size in memory."""
_MOST_LINES = 5000
_MOST_STEMS = 64
_LINE = re.compile(r".{1,20000}")


def shortlist(text: str, asked: str, language: str) -> list[Span]:
    """In the page's order."""
    # A stem may end in a letter that its word lacks.
    stems = [t[:-1] if t[4:].isalpha() else t for t in dict.fromkeys(terms(asked, language))]
    bits = [(1 << n, stem) for n, stem in enumerate(stems[:_MOST_STEMS])]
    starts, ends, held = array("Q"), array("Q"), array("Q")
    for line in _LINE.finditer(text):
        folded = line[0].casefold()
        starts.append(line.start())
        ends.append(line.end())
        held.append(sum(bit for bit, stem in bits if stem in folded))
    patterns = Counter(held)
    counts = {bit: sum(n for pattern, n in patterns.items() if pattern & bit) for bit, _ in bits}
    scores = {
        pattern: sum(math.log(len(held) / n) for bit, n in counts.items() if pattern & bit)
        for pattern in patterns
    }
    chosen, room = [], LONGEST_RANKED
    for at in heapq.nlargest(_MOST_LINES, range(len(held)), key=lambda at: scores[held[at]]):
        if (room := room - (ends[at] - starts[at])) >= 0:
            chosen.append(Span(starts[at], ends[at]))
    return sorted(chosen)
