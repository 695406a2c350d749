"""Word 97 to 2003. Offsets and codes are those of Microsoft's specification, [MS-DOC]."""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from briefwire.documents.builder import PageBuilder
from briefwire.documents.kinds import ENCRYPTED
from briefwire.documents.lines import clean_line, is_page_number
from briefwire.documents.office.blocks import add_document
from briefwire.documents.symbols import as_drawn, symbol_font, without_private_symbols
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page

_FIRST_KNOWN_VERSION = 0xC1
_ENCRYPTED, _SECOND_TABLE = 0x100, 0x200
_LENGTHS, _STYLES, _RUNS, _FONTS, _PIECES = 0x4C, 0xA2, 0xFA, 0x112, 0x1A2
_SHEET_BYTES = 512
_EIGHT_BIT = 2**30

# A property is two bytes that name it and one of value, so one can take another's place.
_PROPERTY = re.compile(
    rb"\x36\x08[\x00\x01\x80\x81]|\x48\x2a\x01|(?:\x3c\x08|\x53\x2a)[\x01\x81]"
    rb"|\x45\x48[\x05-\x40]\x00\x43\x4a.\x00",  # Lifted, and then given a size.
    re.DOTALL,
)
_RAISED, _ITALIC, _STRUCK, _NO_OUTLINE = b"\x48\x2a", b"\x36\x08", b"\x37\x08", b"\x38\x08\x00"
_SYMBOL = re.compile(rb"\x09\x6a(..)(..)", re.DOTALL)
_DELETED = b"\x00\x08"
_VALUE_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
"""By the top bits of a property's name. With 0, the value begins with its length."""
_LIFTED, _NO_PROPERTY = b"\x45\x48", b"\x00\xe8\0\0\0"
_FONT = re.compile(rb"\x4f\x4a(..)", re.DOTALL)
_FIELD_CODE = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]")


def doc_to_page(data: bytes) -> Page:
    page = PageBuilder()
    with olefile.OleFileIO(file := io.BytesIO(data), write_mode=True) as container:
        main = bytearray(container.openstream("WordDocument").read())
        version, flags = struct.unpack_from("<2xH6xH", main)
        if flags & _ENCRYPTED:
            raise Unreadable(ENCRYPTED)
        if version < _FIRST_KNOWN_VERSION:
            raise Unreadable("it is from Word 95 or earlier; save it as DOCX")
        table_name = "1Table" if flags & _SECOND_TABLE else "0Table"
        table = bytearray(container.openstream(table_name).read())
        _restyle(main, table)
        container.write_stream("WordDocument", bytes(main))
        container.write_stream(table_name, bytes(table))
        if any(path[-1] == "Equation Native" for path in container.listdir()):
            page.leave_out("", "its equations cannot be read; save it as DOCX")
        restyled = file.getvalue()
    characters = "".join(_characters(main, table))
    if "FORMCHECKBOX" in characters:
        page.leave_out("", "it cannot be told which of its boxes are ticked; save it as DOCX")
    for line in dict.fromkeys(map(clean_line, _margins(main, characters).split("\r"))):
        page.add("margin", "" if is_page_number(line) else line)
    add_document(page, restyled, "doc")
    return page.build(title=page.opening_heading)


def _restyle(main: bytearray, table: bytearray) -> None:
    styles = _part(main, _STYLES)
    table[styles] = _PROPERTY.sub(_restyled, table[styles])
    runs, fonts = table[_part(main, _RUNS)], dict(_fonts(table[_part(main, _FONTS)]))
    for (sheet,) in struct.iter_unpack("<I", runs[(len(runs) - 4) // 2 + 4 :]):
        start = sheet * _SHEET_BYTES
        count = main[start + _SHEET_BYTES - 1]
        places = main[start + 4 * (count + 1) : start + 5 * count + 4]
        for at in {start + 2 * place for place in places if place}:
            _restyle_run(main, at + 1, at + 1 + main[at])
        _show_symbols(main, start, count, fonts)


def _restyle_run(main: bytearray, at: int, end: int) -> None:
    while at + 2 < end:
        if main[at : at + 3] in (_DELETED + b"\x01", _DELETED + b"\x81"):
            main[at : at + 3] = _STRUCK + b"\x01"
        elif found := _PROPERTY.match(main, at, end):
            main[at : found.end()] = _restyled(found)
        at += 2 + (_VALUE_BYTES[main[at + 1] >> 5] or 1 + main[at + 2])


def _restyled(found: re.Match[bytes]) -> bytes:
    if found[0].startswith(_ITALIC):
        return _NO_OUTLINE
    if found[0].startswith(_LIFTED):
        return _ITALIC + b"\x01" + _NO_PROPERTY
    return (_ITALIC if found[0].startswith(_RAISED) else _STRUCK) + b"\x01"


def _fonts(table: bytearray) -> Iterator[tuple[bytes, str]]:
    """Each name, under its number as properties hold it."""
    at = 4
    for number in range(int.from_bytes(table[:2], "little")):
        entry, at = table[at + 1 : at + 1 + table[at]], at + 1 + table[at]
        yield number.to_bytes(2, "little"), entry[39:].decode("utf-16-le", "replace").split("\0")[0]


def _show_symbols(main: bytearray, sheet: int, count: int, fonts: dict[bytes, str]) -> None:
    """For an inserted symbol Word stores "(", and says which it is in the run's properties."""
    bounds = struct.unpack_from(f"<{count + 1}I", main, sheet)
    for run in range(count):
        at = sheet + 2 * main[sheet + 4 * (count + 1) + run]
        properties = bytes(main[at + 1 : at + 1 + main[at]]) if at > sheet else b""
        symbol = _SYMBOL.search(properties)
        named = symbol or _FONT.search(properties)
        font = fonts.get(named[1], "") if named else ""
        if not (symbol or symbol_font(font)):
            continue
        stored = slice(bounds[run], bounds[run + 1])
        is_wide = bytes(main[stored][1:2]) in (b"\0", b"\xf0")
        text = main[stored].decode("utf-16-le" if is_wide else "latin-1", "replace")
        text = text.replace("(", symbol[2].decode("utf-16-le")) if symbol else text
        text = without_private_symbols(as_drawn(text, font))
        if is_wide:
            shown = text.encode("utf-16-le")
        else:
            shown = text.translate({ord("μ"): "µ", ord("−"): "-"}).encode("cp1252", "replace")
        if len(shown) == len(main[stored]):
            main[stored] = shown


def _margins(main: bytearray, characters: str) -> str:
    """Headers and footers follow the text and its footnotes."""
    text, footnotes, margins = struct.unpack_from("<3I", main, _LENGTHS)
    start = text + footnotes
    return _FIELD_CODE.sub("", characters[start : start + margins])


def _characters(main: bytearray, table: bytearray) -> Iterator[str]:
    pieces = table[_part(main, _PIECES)]
    while pieces[0] == 1:
        del pieces[: 3 + struct.unpack_from("<H", pieces, 1)[0]]
    count = (struct.unpack_from("<I", pieces, 1)[0] - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}I", pieces, 5)
    for piece in range(count):
        (at,) = struct.unpack_from("<I", pieces, 5 + 4 * (count + 1) + 8 * piece + 2)
        length = bounds[piece + 1] - bounds[piece]
        if at & _EIGHT_BIT:
            at = (at - _EIGHT_BIT) // 2
            yield main[at : at + length].decode("cp1252", "replace")
        else:
            # Word counts the halves of a surrogate pair as two.
            yield "".join(map(chr, struct.unpack_from(f"<{length}H", main, at)))


def _part(main: bytearray, entry: int) -> slice:
    start, length = struct.unpack_from("<2I", main, entry)
    return slice(start, start + length)
