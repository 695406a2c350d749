"""Reading the evaluation sets."""

import gzip
import json
from pathlib import Path


def rows(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def spread(items: list[dict], count: int | None) -> list[dict]:
    """`count` of the items, evenly spaced; all of them for None."""
    count = min(count or len(items), len(items))
    return [items[n * len(items) // count] for n in range(count)]
