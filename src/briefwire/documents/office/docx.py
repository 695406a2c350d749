"""DOCX, as it reads with its tracked changes accepted."""

from lxml import etree
from lxml.etree import _Element as Element

from briefwire.documents.builder import PageBuilder
from briefwire.documents.elements import (
    attribute,
    become,
    local_name,
    relation_id,
    remove,
    sibling_name,
)
from briefwire.documents.lines import stated_title
from briefwire.documents.office.blocks import MARGIN, add_document
from briefwire.documents.package import Package
from briefwire.documents.symbols import TICKED, UNKNOWN, UNTICKED, as_drawn, symbol_font
from briefwire.schemas.page import Page

_OFF = ("0", "false", "off", "none")
_HIDING = ("strike", "dstrike", "vanish")
_RAISED_HALF_POINTS = 5


def docx_to_page(package: Package) -> Page:
    main = next(name for name in package.names if name.startswith("word/document"))
    body = package.part(main).find("{*}body")
    if body is not None:
        body[:0] = _margins(package, main)
    styles = package.part("word/styles.xml")
    fonts = {attribute(s, "styleId"): _font(s.find("{*}rPr")) for s in styles.iter("{*}style")}
    for root in package.parts(r"word/(document.*|footnotes|endnotes|styles)\.xml"):
        _restyle(root, fonts)
    add_document(page := PageBuilder(), package.to_bytes(), "docx")
    title, author = package.about()
    title = stated_title(title) or _styled_title(package.part(main)) or page.opening_heading
    return page.build(title=title, author=author)


def _margins(package: Package, main: str) -> list[Element]:
    """The paragraphs of the headers and footers that are shown, and their watermarks."""
    related, paragraphs = package.related(main), list[Element]()
    has_even = _is_on(package.part("word/settings.xml").find("{*}evenAndOddHeaders"))
    for section in package.part(main).iter("{*}sectPr"):
        shown = {"first": _is_on(section.find("{*}titlePg")), "even": has_even}
        for link in section.iter("{*}headerReference", "{*}footerReference"):
            if shown.get(attribute(link, "type"), True):
                paragraphs += package.part(related.get(relation_id(link), "")).iter("{*}p")
    for paragraph in (paragraphs := list(dict.fromkeys(paragraphs))):
        for properties in paragraph.findall("{*}pPr"):
            remove(properties)
        stamps = " ".join(path.get("string", "") for path in paragraph.iter("{*}textpath"))
        run = etree.Element(sibling_name(paragraph, "r"))
        etree.SubElement(run, sibling_name(paragraph, "t")).text = f"{MARGIN}{stamps}{MARGIN}"
        paragraph.insert(0, run)
    return paragraphs


def _restyle(root: Element, fonts: dict[str, str]) -> None:
    for run in root.iter("{*}r"):
        style = attribute(run.find("{*}rPr/{*}rStyle"), "val")
        if symbol_font(font := _font(run.find("{*}rPr")) or fonts.get(style, "")):
            for text in run.iter("{*}t"):
                text.text = as_drawn(text.text or "", font)
    for symbol in list(root.iter("{*}sym")):
        character, font = chr(int(attribute(symbol, "char") or "20", 16)), attribute(symbol, "font")
        is_known = symbol_font(font) or ord(character) < 0xF000
        _become_text(symbol, as_drawn(character, font) if is_known else UNKNOWN)
    for box in list(root.iter("{*}checkBox")):
        _show_box(box)
    for header in root.iter("{*}tblHeader"):
        if _is_on(header):
            _embolden(next(header.iterancestors("{*}tr"), header))
    for properties in list(root.iter("{*}rPr")):
        _restyle_run(properties)


def _restyle_run(properties: Element) -> None:
    settings = {local_name(setting): setting for setting in properties}
    lift = attribute(settings.get("position"), "val")
    is_raised = attribute(settings.get("vertAlign"), "val") == "superscript" or (
        lift.isdecimal() and int(lift) >= _RAISED_HALF_POINTS and "sz" in settings
    )
    is_hidden = any(_is_on(settings.get(name)) for name in _HIDING)
    for name in ("i", "iCs", *(_HIDING if is_hidden else ())):
        if name in settings:
            remove(settings[name])
    if is_raised:
        etree.SubElement(properties, sibling_name(properties, "i"))
    if is_hidden:
        etree.SubElement(properties, sibling_name(properties, "strike"))


def _show_box(box: Element) -> None:
    """A form field of the older kind has a state and no character."""
    state = box.find("{*}checked")
    is_ticked = _is_on(box.find("{*}default") if state is None else state)
    for run in box.iterancestors("{*}r"):
        run.addprevious(shown := etree.Element(run.tag))
        _become_text(etree.SubElement(shown, run.tag), TICKED if is_ticked else UNTICKED)
        break
    remove(box)


def _embolden(row: Element) -> None:
    """anydoc takes most first rows for headers, so one that is marked as such is made bold."""
    for run in row.iter(sibling_name(row, "r")):
        if (properties := run.find("{*}rPr")) is None:
            run.insert(0, properties := etree.Element(sibling_name(run, "rPr")))
        if properties.find("{*}b") is None:
            etree.SubElement(properties, sibling_name(run, "b"))


def _become_text(element: Element, text: str) -> None:
    become(element, sibling_name(element, "t"), text)


def _styled_title(root: Element) -> str:
    for paragraph in root.iter("{*}p"):
        if attribute(paragraph.find("{*}pPr/{*}pStyle"), "val") == "Title":
            runs = (run for run in paragraph.iter("{*}r") if run.find("{*}rPr/{*}strike") is None)
            return "".join(run.findtext("{*}t") or "" for run in runs)
    return ""


def _font(properties: Element | None) -> str:
    return attribute(None if properties is None else properties.find("{*}rFonts"), "ascii")


def _is_on(setting: Element | None) -> bool:
    return setting is not None and attribute(setting, "val") not in _OFF
