"""What a table's row is about, and whether it is the total of others like it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from briefwire.ranking.sentences import Sentence
from briefwire.schemas.page import CELL_SEPARATOR

_FIRST_FIGURE = re.compile(r"[^|]+\| [^|]+: \W{0,3}(\d{1,3}(?:,?\d{3})*(?:\.\d+)?)")


def label_of(row: str) -> str:
    """Without the group that it stands in."""
    return row.partition(CELL_SEPARATOR)[0].rpartition(" – ")[2]


def wholes(sentences: Sequence[Sentence]) -> set[int]:
    """Of the rows with one label, the positions of the largest: the others are its parts."""
    by_label: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for position, row in enumerate(sentences):
        if figure := _FIRST_FIGURE.match(row.text):
            by_label[label_of(row.text).casefold()][position] = float(figure[1].replace(",", ""))
    found: set[int] = set()
    for rows in (rows for rows in by_label.values() if len(rows) > 1):
        largest = max(rows.values())
        found.update(position for position, figure in rows.items() if figure == largest)
    return found
