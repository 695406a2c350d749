"""OpenDocument text and slides."""

import copy
from typing import Literal

from lxml import etree
from lxml.etree import _Element as Element

from briefwire.documents.builder import PageBuilder
from briefwire.documents.elements import attribute, become, remove
from briefwire.documents.equations import from_mathml
from briefwire.documents.lines import stated_title
from briefwire.documents.office.blocks import MARGIN, PLACE, add_document
from briefwire.documents.package import Package, beside
from briefwire.documents.symbols import TICKED, UNTICKED, as_drawn, symbol_font
from briefwire.schemas.page import Page

_SPACE = "{{urn:oasis:names:tc:opendocument:xmlns:{}:1.0}}{}"
_PARAGRAPH, _SPAN = _SPACE.format("text", "p"), _SPACE.format("text", "span")
_FONT_STYLE = _SPACE.format("xsl-fo-compatible", "font-style")
_STRIKE = _SPACE.format("style", "text-line-through-style")


def opendocument_to_page(package: Package, format: Literal["odt", "odp"]) -> Page:
    content = package.part("content.xml")
    for body in content.iterfind("{*}body/{*}text"):
        body[:0] = _margins(package.part("styles.xml"))
    for number, slide in enumerate(content.iterfind("{*}body/{*}presentation/{*}page"), 1):
        _begin(slide, f"slide {number}")
    _restyle(package)
    add_document(page := PageBuilder(), package.to_bytes(), format)
    title, author = package.about()
    return page.build(title=stated_title(title) or page.opening_heading, author=author)


def _restyle(package: Package) -> None:
    content, fonts = package.part("content.xml"), {}
    for root in (package.part("styles.xml"), content):
        for properties in root.iter("{*}text-properties"):
            _restyle_text(properties)
            font = attribute(properties, "font-name").rstrip("1") or attribute(
                properties, "font-family"
            )
            fonts[attribute(properties.getparent(), "name")] = font
    for span in content.iter(_SPAN):
        if symbol_font(font := fonts.get(attribute(span, "style-name"), "")):
            span.text = as_drawn(span.text or "", font)
    for section in list(content.iter("{*}section")):
        if attribute(section, "display") == "none":
            remove(section)
    _show_boxes(content)
    for frame in list(content.iter("{*}frame")):
        _show_equation(frame, package)


def _restyle_text(properties: Element) -> None:
    for name in [name for name in properties.attrib if "font-style" in str(name)]:
        del properties.attrib[name]
    if position := attribute(properties, "text-position"):
        is_raised = position.startswith("super") or position[0] in "123456789"
        properties.set(_FONT_STYLE, "italic" if is_raised else "normal")
    if attribute(properties, "display") == "none":
        properties.set(_STRIKE, "solid")


def _show_boxes(content: Element) -> None:
    """Those of OpenDocument's own forms, and those that came from Word."""
    states = {
        attribute(box, "id"): attribute(box, "current-state") for box in content.iter("{*}checkbox")
    }
    for box in list(content.iter("{*}control", "{*}fieldmark")):
        if (state := states.get(attribute(box, "control"))) is not None:
            become(box, _SPAN, TICKED if state == "checked" else UNTICKED)
        elif attribute(box, "type").endswith("FORMCHECKBOX"):
            settings = {attribute(one, "name"): attribute(one, "value") for one in box}
            become(box, _SPAN, TICKED if settings.get("Checkbox_Checked") == "true" else UNTICKED)


def _show_equation(frame: Element, package: Package) -> None:
    if link := attribute(frame.find("{*}object"), "href"):
        for math in package.part(beside("", f"{link}/content.xml")).iter("{*}math"):
            become(frame, _SPAN, from_mathml(math))


def _margins(styles: Element) -> list[Element]:
    regions = styles.iter("{*}header", "{*}footer", "{*}header-first", "{*}footer-first")
    shown = (region for region in regions if attribute(region, "display") != "false")
    paragraphs = [copy.deepcopy(p) for region in shown for p in region.iter(_PARAGRAPH)]
    for paragraph in paragraphs:
        paragraph.text = MARGIN + (paragraph.text or "")
    return paragraphs


def _begin(slide: Element, place: str) -> None:
    frame = etree.Element(_SPACE.format("drawing", "frame"))
    frame.set(_SPACE.format("presentation", "class"), "title")
    box = etree.SubElement(frame, _SPACE.format("drawing", "text-box"))
    etree.SubElement(box, _PARAGRAPH).text = PLACE + place
    slide.insert(0, frame)
