"""RTF."""

import re
from collections.abc import Iterator

from briefwire.documents.builder import PageBuilder
from briefwire.documents.office.blocks import MARGIN, add_document
from briefwire.documents.symbols import TICKED, UNKNOWN, UNTICKED, as_drawn, symbol_font
from briefwire.schemas.page import Page

_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\'([0-9a-fA-F]{2})|\\.|[{}]|[^\\{}]+", re.DOTALL)
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+\d* ?|\{[^{}]*\})*([^;\\{}]+)(?:\{[^{}]*\})?;")
_SYMBOL_FIELD = re.compile(
    r'\{\\field\s*\{\\\*\\fldinst[^{}]*?SYMBOL (\d+) \\\\f "([^"]*)"[^{}]*\}'
    r"\s*\{\\fldrslt[^{}]*\}\}"
)
_BOX = re.compile(
    r"\{\\field\b(?:(?!\\fldrslt).){0,600}?FORMCHECKBOX.{0,2000}?\\fldrslt", re.DOTALL
)
_MARGINS = re.compile(r"(header|footer)[lrf]?")
_NOT_TEXT = ("fonttbl", "stylesheet", "listtable", "pict", "fldinst", "objdata")
_RESTYLED = {"i": "", "super": "\\i ", "sub": "\\i0 ", "nosupersub": "\\i0 "}


def rtf_to_page(data: bytes) -> Page:
    source, page = data.decode("latin-1"), PageBuilder()
    source = _SYMBOL_FIELD.sub(
        lambda field: _escaped(as_drawn(chr(int(field[1])), field[2])), source
    )
    source = _BOX.sub(lambda box: _escaped(_state(box[0])) + box[0], source)
    add_document(page, "".join(_restyled(source)).encode("latin-1"), "rtf")
    if "\\objclass Equation" in source:
        page.leave_out("", "its equations cannot be read; save it as DOCX")
    return page.build(title=page.opening_heading)


def _state(box: str) -> str:
    """A result of 25 means that the box is as it is by default."""
    if "\\ffres" not in box:
        return UNKNOWN
    is_ticked = re.search(r"\\ffres1\b", box) or ("\\ffres25" in box and "\\ffdefres1" in box)
    return TICKED if is_ticked else UNTICKED


def _restyled(source: str) -> Iterator[str]:
    fonts = {number: name for number, name in _FONT.findall(source) if symbol_font(name)}
    # For each open group: its font if that is one of symbols, and what the group is.
    groups = [("", "")]
    is_stand_in = False
    for token in _TOKEN.finditer(source):
        (font, role), text, word, number = groups[-1], token[0], token[1], token[2] or ""
        if text == "{":
            groups.append((font, role))
        elif text == "}":
            text = f"{_escaped(MARGIN)}\\par }}" if role == "margin" != groups[-2:][0][1] else text
            groups[-1:] = groups[-1:] if len(groups) == 1 else []
        elif word in ("f", "plain"):
            groups[-1] = (fonts.get(number, ""), role)
        elif word in _NOT_TEXT:
            groups[-1] = (font, "data")
        elif word and _MARGINS.fullmatch(word):
            groups[-1], text = (font, "margin"), ""
        elif word == "par" and role == "margin":
            text = _escaped(MARGIN) + text
        elif word == "u" and font and role != "data":
            code = ord(as_drawn(chr(int(number or 32) % 2**16), font))
            text = f"\\u{code - 2**16 * (code >= 2**15)} "
        elif word:
            text = _restyled_word(word, number, text)
        elif font and role != "data" and not is_stand_in and (token[3] or text[0] != "\\"):
            characters = chr(int(token[3], 16)) if token[3] else re.sub("[\r\n]", "", text)
            text = _escaped(as_drawn(characters, font))
        is_stand_in = word == "u"  # What follows is for readers that know no Unicode.
        yield text


def _restyled_word(word: str, number: str, text: str) -> str:
    if word == "up":
        return "\\i0 " if number == "0" else "\\i "
    if word in ("v", "striked", "deleted"):
        return "\\strike0 " if number == "0" else "\\strike "
    # An empty group keeps the words before and after from running together.
    return (_RESTYLED[word] or "{}") if word in _RESTYLED else text


def _escaped(text: str) -> str:
    units = memoryview(text.encode("utf-16-le")).cast("h")
    return "{\\uc0 " + "".join(f"\\u{unit} " for unit in units) + "}"
