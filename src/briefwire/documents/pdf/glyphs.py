"""A PDF page's words, as pdfium places their characters."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from briefwire.documents.pdf import calls
from briefwire.documents.pdf.geometry import Box, Word
from briefwire.documents.symbols import as_drawn, symbol_font, without_private_symbols
from briefwire.documents.wrapping import BROKEN_WORD
from briefwire.text.characters import RIGHT_TO_LEFT_LETTER

_TOKEN = re.compile(f"[^\\s{BROKEN_WORD}]+{BROKEN_WORD}?")
# Within these, nothing is raised unless the last character is, so the others need no look.
_PLAIN = re.compile(r"[(\[“‘\"$]*(?:[A-Za-z’'&/-]+|\d+(?:[,.]\d+)*)[)\]”\"%.,;:\ufffe]{0,3}|.")
_LEADER = re.compile(r"[.…·_]{4,}")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi|cmbx|-bd", re.IGNORECASE)
_MONO = re.compile(r"courier|mono|consol|cmtt|typewriter", re.IGNORECASE)
_INVISIBLE_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_SMALLEST_SEEN = 1.5
_PALE = 235


class Frame(NamedTuple):
    """Turns the page's coordinates so that text at one angle reads from left to right."""

    cos: float
    sin: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        return x * self.cos + y * self.sin, x * self.sin - y * self.cos

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        (x0, y0), (x1, y1) = self.point(left, top), self.point(right, bottom)
        return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))


UPRIGHT = Frame(1, 0)


class _Font(NamedTuple):
    name: str
    bold: bool
    mono: bool
    of_symbols: bool


class _Style(NamedTuple):
    font: _Font
    size: float
    frame: Frame
    invisible: bool
    pale: bool


class Glyphs:
    """Each call to pdfium is slow, so most words are placed by their ends alone."""

    def __init__(self, textpage: Any) -> None:
        self._textpage, self._page = textpage.raw, calls.address(textpage.raw)
        self._text = _characters(textpage)
        self._point, self._rect = (ctypes.c_double * 2)(), raw.FS_RECTF()
        self._matrix, self._colour = raw.FS_MATRIX(), (ctypes.c_uint * 4)()
        self._x_at, self._rect_at = ctypes.addressof(self._point), ctypes.addressof(self._rect)
        self._colour_at = [ctypes.addressof(self._colour) + 4 * part for part in range(4)]
        self._styles: dict[object, _Style] = {}
        self._last: tuple[int, _Style] | None = None
        self._lengths: dict[int, int] = {}
        self.invisible: list[Word] = []
        self.pale: list[Word] = []
        """Of `words`, those that show only if something dark is behind them."""
        self.by_frame: dict[Frame, list[Word]] = {}
        for token in _TOKEN.finditer(self._text):
            self._add_token(token[0], token.start())
        sizes = Counter({f: sum(len(w.text) for w in words) for f, words in self.by_frame.items()})
        square = (frame for frame, _ in sizes.most_common() if 0 in frame)
        self.frame = next(square, UPRIGHT)
        self.words = self.by_frame.pop(self.frame, [])

    def letters(self, word: Word) -> list[Word]:
        """One for each of a word's characters."""
        indexes = range(word.order, word.order + self._lengths.get(word.order, len(word.text)))
        style = self._style(word.order)
        return [self._word(index, index + 1, style) for index in indexes]

    def is_unmapped(self, word: Word) -> bool:
        """Its font does not say which characters it draws."""
        return bool(raw.FPDFText_HasUnicodeMapError(self._textpage, word.order) == 1)

    def _add_token(self, text: str, start: int) -> None:
        end, style = start + len(text), self._style(start)
        if _PLAIN.fullmatch(text):
            word = self._word(start, end, style)
            last = start + len(text.rstrip(')]”"%.,;:') or text) - 1
            is_whole = word.left < word.right < word.left + 1.1 * word.size * len(text)
            if is_whole and (last == start or self._is_on(last, word.base, style.frame)):
                self._keep(word, style)
                return
        for first, last in self._parts(text, start):
            style = self._style(first)
            self._keep(self._word(first, last, style), style)

    def _parts(self, text: str, start: int) -> Iterator[tuple[int, int]]:
        """Stretches of one font and baseline. Right-to-left letters come one by one."""
        if RIGHT_TO_LEFT_LETTER.search(text):
            yield from ((index, index + 1) for index in range(start, start + len(text)))
            return
        leaders = {at for found in _LEADER.finditer(text) for at in range(*found.span())}

        def key(index: int) -> object:
            if index - start in leaders:
                return None
            style = self._style(index)
            return round(self._origin(index, style.frame)[1]), style.font.of_symbols

        for shared, indexes in groupby(range(start, start + len(text)), key):
            if shared:
                first, *others = indexes
                yield first, first + len(others) + 1

    def _keep(self, word: Word, style: _Style) -> None:
        if style.invisible:
            self.invisible.append(word)
            return
        self.by_frame.setdefault(style.frame, []).append(word)
        if style.pale:
            self.pale.append(word)

    def _word(self, start: int, end: int, style: _Style) -> Word:
        frame, font, text = style.frame, style.font, self._text[start:end]
        left, base = self._origin(start, frame)
        calls.char_box(self._page, end - 1, self._rect_at)
        rect = self._rect
        if frame is UPRIGHT:
            right = rect.right
        else:
            right = frame.box(rect.left, rect.bottom, rect.right, rect.top).right
        if not text.isascii():
            text = without_private_symbols(text, font.name)
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            self._lengths[start] = end - start
        elif font.of_symbols:
            text = as_drawn(text, font.name if symbol_font(font.name) else "Symbol")
        spaced = self._text[start - 1 : start] == " "
        return Word(text, left, right, base, style.size, font.bold, font.mono, spaced, start)

    def _origin(self, index: int, frame: Frame) -> tuple[float, float]:
        calls.char_origin(self._page, index, self._x_at, self._x_at + 8)
        x, y = self._point
        return (x, -y) if frame is UPRIGHT else frame.point(x, y)

    def _is_on(self, index: int, base: float, frame: Frame) -> bool:
        return -0.5 < self._origin(index, frame)[1] - base < 0.5

    def _style(self, index: int) -> _Style:
        page = self._page
        drawn = calls.char_object(page, index)
        if self._last and self._last[0] == drawn:
            return self._last[1]
        calls.char_matrix(page, index, ctypes.addressof(self._matrix))
        calls.char_colour(page, index, *self._colour_at)
        font, size, mode = (
            calls.text_font(drawn),
            calls.char_size(page, index),
            calls.text_mode(drawn),
        )
        key = font, size, mode, bytes(self._matrix)[:16], bytes(self._colour)
        if not (style := self._styles.get(key)):
            style = self._styles[key] = self._new_style(index, _font(font), size, mode)
        self._last = drawn, style
        return style

    def _new_style(self, index: int, font: _Font, size: float, mode: int) -> _Style:
        matrix, (*shades, alpha) = self._matrix, self._colour
        a, b = (matrix.a, matrix.b) if size >= 0 else (-matrix.a, -matrix.b)
        size, run = abs(size) * math.hypot(matrix.c, matrix.d), math.hypot(a, b) or 1
        frame = UPRIGHT if a > 20 * abs(b) else Frame(round(a / run, 1), round(b / run, 1))
        if size < _SMALLEST_SEEN:  # A Type 3 font may be drawn at any size, and state none.
            calls.char_box(self._page, index, self._rect_at)
            size = max(abs(self._rect.top - self._rect.bottom), 0.5)
        pale = size < 1 or not alpha or min(shades) > _PALE
        return _Style(font, size, frame, mode in _INVISIBLE_MODES, pale)


def _font(address: int | None) -> _Font:
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(ctypes.cast(address or 0, raw.FPDF_FONT), buffer, len(buffer))
    name = buffer.value.decode(errors="replace")
    # LibreOffice draws Symbol's letters with OpenSymbol, which has no Latin ones.
    of_symbols = bool(symbol_font(name)) or name.endswith("OpenSymbol")
    return _Font(name, bool(_BOLD.search(name)), bool(_MONO.search(name)), of_symbols)


def _characters(textpage: Any) -> str:
    """One for each of pdfium's indexes, which its own text does not always keep to."""
    count = textpage.count_chars()
    text = str(textpage.get_text_range()) if count > 0 else ""
    if len(text) != count or (text and max(text) > "\uffff"):
        codes = (raw.FPDFText_GetUnicode(textpage.raw, index) for index in range(count))
        text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
    return text.replace("\x02", BROKEN_WORD)
