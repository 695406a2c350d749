"""Reads pictures of text on this machine, with RapidOCR. Its models come in its own package."""

import math
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any

from briefwire.documents.pdf.geometry import Box, Leaf, Word
from briefwire.documents.worker import WORKER

MISSING = (
    "to read it by OCR, run `scripts/setup ocr` in Briefwire's folder, or `pip install '.[ocr]'`"
)
UNSURE = "OCR could not make out some lines"
MOST_PAGES = 50
MOST_FETCHED_PAGES = 5
"""A page takes seconds, and a round waits for it."""
LONGEST_SIDE = 2000
"""In pixels."""

_PAGE_POINTS = 792
_SURE = 0.8


def is_installed() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


def leaf_of(picture: Any, number: int) -> Leaf:
    """`picture` is Pillow's."""
    picture = picture.convert("RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    lines = _lines(picture)
    if sum(_is_tall(box) for box, *_ in lines) > len(lines) / 2 or _sureness(lines) < _SURE:
        turned = (
            (turn := picture.rotate(angle, expand=True), _lines(turn)) for angle in (90, 180, 270)
        )
        tries = [(picture, lines), *(turned if lines else ())]
        picture, lines = max(tries, key=lambda one: _sureness(one[1]))
    scale = _PAGE_POINTS / max(picture.size)
    leaf = Leaf(number, Box(0, 0, picture.width * scale, picture.height * scale), ocr=True)
    sure = [line for line in lines if line[2] >= _SURE]
    leaf.words = list(_words(sure, scale))
    leaf.problem = (
        UNSURE if any(score < _SURE and len(text) > 3 for _, text, score in lines) else ""
    )
    return leaf


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical", "Global.text_score": 0.3})


def _lines(picture: Any) -> list[Any]:
    """Each with its corners, its text, and how sure the engine is."""
    WORKER.made_progress()
    found = _engine()(picture, use_cls=False)
    if not getattr(found, "txts", None):
        return []
    return list(zip(found.boxes.tolist(), found.txts, found.scores, strict=True))


def _is_tall(corners: Any) -> bool:
    return math.dist(corners[0], corners[3]) > 1.5 * math.dist(corners[0], corners[1])


def _sureness(lines: list[Any]) -> float:
    weighed = sum(score * len(text) for box, text, score in lines if not _is_tall(box))
    return float(weighed / max(sum(len(text) for _, text, *_ in lines), 1))


def _words(lines: list[Any], scale: float) -> Iterator[Word]:
    """A scan is seldom straight, and a tilt would put a row's figures on another row's line."""
    if not lines:
        return
    longest = sorted((box for box, *_ in lines), key=lambda box: box[0][0] - box[1][0])[:15]
    tilt = median((b[1][1] - b[0][1]) / max(b[1][0] - b[0][0], 1) for b in longest)
    usual = median(math.dist(box[0], box[3]) for box, *_ in lines)
    for order, (box, text, _) in enumerate(lines):
        x, y = (sum(corner[axis] for corner in box) / 4 for axis in (0, 1))
        height = math.dist(box[0], box[3])
        size = 0.75 * scale * (height if height > 1.5 * usual else usual)
        base = (y - tilt * x) * scale + 0.3 * size
        left, width = (
            (box[0][0] + tilt * y) * scale + 0.15 * size,
            (box[1][0] - box[0][0]) * scale - 0.3 * size,
        )
        yield Word(text, left, left + width, base, size, spaced=True, order=order)
