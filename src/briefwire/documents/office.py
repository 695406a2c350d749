"""DOCX, as it reads with its tracked changes accepted.

The XML is walked directly, because python-docx's paragraphs leave out tracked insertions, content
controls, text boxes and footnotes.
"""

import io
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from briefwire.documents.lines import clean_line, page_of, stated_title
from briefwire.documents.tables import table_lines
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page

MAX_UNPACKED_BYTES = 200 * 2**20

_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_UNSHOWN = frozenset({"del", "moveFrom", "Fallback", "pPr", "rt", "txbxContent"})
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def docx_to_page(data: bytes) -> Page:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            body = _part(archive, _main_part(archive))
            notes = [_part(archive, name) for name in _NOTES]
            properties = _part(archive, "docProps/core.xml")
    except (zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, EOFError):
        raise Unreadable("the DOCX file is corrupt") from None
    return page_of(
        (line for part in (body, *notes) for line in _lines(part)),
        title=stated_title(properties.findtext("{*}title")) or _styled_title(body),
        author=properties.findtext("{*}creator"),
    )


def _main_part(archive: zipfile.ZipFile) -> str:
    for name in archive.namelist():
        if name.startswith("word/document") and name.endswith(".xml"):
            return name
    raise Unreadable("it is a spreadsheet, slides or an archive; save it as PDF, DOCX or CSV")


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    if name not in archive.namelist():
        return etree.Element("missing")
    if archive.getinfo(name).file_size > MAX_UNPACKED_BYTES:
        raise Unreadable(f"it unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(archive.read(name), parser)


def _styled_title(body: Element) -> str:
    titles = (p for p in body.iter("{*}p") if _setting(p, "{*}pPr/{*}pStyle") == "Title")
    return next(map(_text, titles), "")


def _lines(container: Element) -> Iterator[str]:
    for block in _nearest(container, "p", "tbl"):
        if _name(block) == "tbl":
            yield from _table(block)
        else:
            yield from map(clean_line, _text(block).split("\n"))
            for box in _nearest(block, "txbxContent"):
                yield from _lines(box)


def _nearest(element: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, through whatever wraps them."""
    for child in element:
        if _name(child) in names:
            yield child
        elif _name(child) not in _UNSHOWN:
            yield from _nearest(child, *names)


def _text(paragraph: Element) -> str:
    text = ""
    for run in _nearest(paragraph, "r"):
        if _setting(run, "{*}rPr/{*}vanish") in ("", "1", "true"):
            continue
        pieces = _nearest(run, "t", *_CHARACTERS)
        piece = "".join(_CHARACTERS.get(_name(piece)) or piece.text or "" for piece in pieces)
        raised = _setting(run, "{*}rPr/{*}vertAlign") == "superscript"
        is_exponent = raised and text[-1:].isdigit() and piece.lstrip("-−+")[:1].isdigit()
        text += f"^{piece}" if is_exponent else piece
    return text


def _table(table: Element) -> list[str]:
    rows: list[list[str]] = []
    captions: list[str] = []
    for row in _nearest(table, "tr"):
        cells = list(_nearest(row, "tc"))
        if len(cells) == 1 and not rows:  # A title across the table, or a box around text.
            captions += _lines(cells[0])
        else:
            rows.append(_row(cells, above=rows[-1] if rows else []))
    return captions + table_lines(rows, _header_rows(table, rows)) if rows else captions


def _row(cells: list[Element], above: list[str]) -> list[str]:
    """One text a column. A merged cell stands in each place that it covers."""
    row: list[str] = []
    for cell in cells:
        text = " ".join(filter(None, _lines(cell)))
        if _setting(cell, "{*}tcPr/{*}vMerge") in ("", "continue") and len(row) < len(above):
            text = above[len(row)]
        span = _setting(cell, "{*}tcPr/{*}gridSpan") or ""
        row += [text] * (int(span[:2]) if span.isdecimal() and len(cells) > 1 else 1)
    return row


def _header_rows(table: Element, rows: list[list[str]]) -> int:
    """Few writers mark the header, so it is the first row, unless that reads as "key, value"."""
    if marked := len(table.findall("{*}tr/{*}trPr/{*}tblHeader")):
        return marked
    first = rows[0]
    return int(not (len(first) == 2 and (first[0].endswith(":") or first[1][:1].isdigit())))


def _setting(element: Element, path: str) -> str | None:
    """The value of a property: None if it is absent, empty if it has no value."""
    if (setting := element.find(path)) is None:
        return None
    return setting.get(f"{{{etree.QName(setting).namespace}}}val", "")


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]
