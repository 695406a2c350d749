"""Reading the evaluation sets."""

import gzip
import json
from pathlib import Path


def rows(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
