"""The pdfium functions that are called for every word, bound so that a call costs less.

pypdfium2's bindings check each pointer's type and release the interpreter lock, which takes several
times as long as these functions do. Here a pointer is a plain address.
"""

import ctypes
from typing import Any

import pypdfium2.raw as raw

_POINTER, _INT = ctypes.c_void_p, ctypes.c_int


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, _POINTER).value or 0


def _bound(function: Any, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *arguments)(address(function))


char_origin = _bound(raw.FPDFText_GetCharOrigin, _INT, _POINTER, _INT, _POINTER, _POINTER)
char_box = _bound(raw.FPDFText_GetLooseCharBox, _INT, _POINTER, _INT, _POINTER)
char_matrix = _bound(raw.FPDFText_GetMatrix, _INT, _POINTER, _INT, _POINTER)
char_colour = _bound(raw.FPDFText_GetFillColor, _INT, _POINTER, _INT, *[_POINTER] * 4)
char_size = _bound(raw.FPDFText_GetFontSize, ctypes.c_double, _POINTER, _INT)
char_object = _bound(raw.FPDFText_GetTextObject, _POINTER, _POINTER, _INT)
text_mode = _bound(raw.FPDFTextObj_GetTextRenderMode, _INT, _POINTER)
text_font = _bound(raw.FPDFTextObj_GetFont, _POINTER, _POINTER)
page_object = _bound(raw.FPDFPage_GetObject, _POINTER, _POINTER, _INT)
form_object = _bound(raw.FPDFFormObj_GetObject, _POINTER, _POINTER, ctypes.c_ulong)
object_kind = _bound(raw.FPDFPageObj_GetType, _INT, _POINTER)
