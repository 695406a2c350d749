"""What a PDF page draws beside its text: rules, boxes and pictures."""

import ctypes
from collections.abc import Iterable, Iterator
from itertools import pairwise, repeat
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from briefwire.documents.pdf import calls
from briefwire.documents.pdf.geometry import Box, Rule
from briefwire.documents.pdf.glyphs import Frame

_THICKEST_RULE = 3.0
_MOST_POINTS = 400
"""A path with more is a picture."""
_MOST_NESTED = 8
_DARK = 70
_SMALLEST_BOX, _LARGEST_BOX = 5, 18


class Drawings:
    def __init__(self, page: Any, frame: Frame) -> None:
        self._frame = frame
        self._level: list[Rule] = []
        self._upright: list[Rule] = []
        self._edges = [ctypes.c_float() for _ in range(4)]
        self._colour = [ctypes.c_uint() for _ in "rgba"]
        self._fill, self._stroke = ctypes.c_int(), ctypes.c_int()
        self.pictures: list[Box] = []
        self.dark: list[Box] = []
        """Filled so darkly that they may hide the text under them."""
        self.squares: list[Box] = []
        self.marks: list[Box] = []
        """Small shapes, such as a tick."""
        self.outlines = 0
        """How many intricate shapes there are, as when text was turned into curves."""
        count = raw.FPDFPage_CountObjects(page.raw)
        self._add(_objects(calls.page_object, page.raw, count), None, 0)
        self.rules = joined(self._level)
        self.uprights = joined(self._upright)

    def _add(self, objects: Iterable[tuple[Any, int]], matrix: Any, depth: int) -> None:
        for drawn, kind in objects:
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._add_path(drawn, matrix)
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append(self._bounds(drawn, matrix))
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _MOST_NESTED:
                inner = _objects(calls.form_object, drawn, raw.FPDFFormObj_CountObjects(drawn))
                self._add(inner, _matrix(drawn, matrix), depth + 1)

    def _bounds(self, drawn: Any, matrix: Any) -> Box:
        left, bottom, right, top = self._edges
        raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
        edges = left.value, bottom.value, right.value, top.value
        return self._frame.box(*(matrix.on_rect(*edges) if matrix else edges))

    def _add_path(self, path: Any, matrix: Any) -> None:
        box = self._bounds(path, matrix)
        width, height = box.right - box.left, box.bottom - box.top
        if max(width, height) <= _THICKEST_RULE:
            return
        raw.FPDFPath_GetDrawMode(path, self._fill, self._stroke)
        colour_of = (
            raw.FPDFPageObj_GetStrokeColor if self._stroke.value else raw.FPDFPageObj_GetFillColor
        )
        colour_of(path, *self._colour)
        *shades, alpha = (part.value for part in self._colour)
        if not alpha or not (self._fill.value or self._stroke.value):
            return
        if min(width, height) <= _THICKEST_RULE:
            if min(shades) < 200 or (max(shades) < 225 and max(shades) == min(shades)):
                self._add_rule(box)
            return
        count = raw.FPDFPath_CountSegments(path)
        self.outlines += count > 12
        if self._fill.value and max(shades) < _DARK:
            self.dark.append(box)
        if max(width, height) <= _LARGEST_BOX:
            is_square = self._stroke.value and count in (4, 5) and abs(width - height) < 1.5
            (self.squares if is_square and width >= _SMALLEST_BOX else self.marks).append(box)
        elif self._stroke.value and count <= _MOST_POINTS:
            for side in self._sides(path, count, _matrix(path, matrix)):
                self._add_rule(side)

    def _add_rule(self, box: Box) -> None:
        if box.bottom - box.top <= _THICKEST_RULE:
            self._level.append(Rule((box.top + box.bottom) / 2, box.left, box.right))
        elif box.right - box.left <= _THICKEST_RULE:
            self._upright.append(Rule((box.left + box.right) / 2, box.top, box.bottom))

    def _sides(self, path: Any, count: int, matrix: Any) -> Iterator[Box]:
        x, y = self._edges[:2]
        points = []
        for index in range(count):
            raw.FPDFPathSegment_GetPoint(step := raw.FPDFPath_GetPathSegment(path, index), x, y)
            is_drawn = raw.FPDFPathSegment_GetType(step) == raw.FPDF_SEGMENT_LINETO
            points.append((matrix.on_point(x.value, y.value), is_drawn))
        for (start, _), (end, is_drawn) in pairwise(points):
            if is_drawn:
                yield self._frame.box(*start, *end)


def joined(pieces: Iterable[Rule]) -> list[Rule]:
    """A table's rule is often drawn cell by cell."""
    rules: list[Rule] = []
    for piece in sorted(pieces, key=lambda rule: (round(rule.at), rule.start)):
        if rules and round(rules[-1].at) == round(piece.at) and piece.start < rules[-1].end + 1:
            rules[-1] = rules[-1]._replace(end=max(rules[-1].end, piece.end))
        else:
            rules.append(piece)
    return sorted(rules)


def _objects(get: Any, parent: Any, count: int) -> Iterator[tuple[Any, int]]:
    """All but the text, with their kinds."""
    addresses = list(map(get, repeat(calls.address(parent)), range(count)))
    for address, kind in zip(addresses, map(calls.object_kind, addresses), strict=True):
        if kind != raw.FPDF_PAGEOBJ_TEXT:
            yield ctypes.cast(address, raw.FPDF_PAGEOBJECT), kind


def _matrix(drawn: Any, outer: Any) -> Any:
    raw.FPDFPageObj_GetMatrix(drawn, stored := raw.FS_MATRIX())
    own = pdfium.PdfMatrix.from_raw(stored)
    return own.multiply(outer) if outer else own
