"""PPTX, by slide, with the speaker's notes."""

from xml.sax.saxutils import escape

from lxml import etree
from lxml.etree import _Element as Element

from briefwire.documents.builder import PageBuilder
from briefwire.documents.elements import attribute, relation_id, remove
from briefwire.documents.lines import stated_title
from briefwire.documents.office.blocks import PLACE, add_document
from briefwire.documents.package import Package
from briefwire.documents.symbols import as_drawn, without_private_symbols
from briefwire.schemas.page import Page

_PRESENTATION = "ppt/presentation.xml"
_NO = ("0", "false")


def pptx_to_page(package: Package) -> Page:
    page, slides = PageBuilder(), package.related(_PRESENTATION)
    for number, entry in enumerate(package.part(_PRESENTATION).findall("{*}sldIdLst/{*}sldId"), 1):
        name = slides.get(relation_id(entry), "")
        slide, related = package.part(name), package.related(name).values()
        if slide.get("show") in _NO:
            page.leave_out(f"slide {number}", "it is hidden")
            remove(entry)
            continue
        _begin(slide, f"slide {number}")
        for notes in (one for one in related if "/notesSlides/" in one):
            _begin_notes(package.part(notes), f"slide {number}, notes")
    for root in package.parts(r"ppt/(slide|notes)\w*/[^/]+\.xml|ppt/presentation\.xml"):
        _restyle(root)
    add_document(page, package.to_bytes(), "pptx")
    title, author = package.about()
    return page.build(title=stated_title(title), author=author)


def _begin(slide: Element, place: str) -> None:
    if (shapes := slide.find("{*}cSld/{*}spTree")) is None:
        return
    for shape in shapes.findall("{*}sp"):
        if attribute(shape.find(".//{*}ph"), "type") in ("title", "ctrTitle"):
            shapes.insert(0, shape)
    empty = f'<sp xmlns="{etree.QName(slide).namespace}"><txBody/></sp>'
    shapes.insert(0, marker := etree.fromstring(empty))
    marker[0].append(_paragraph(slide, place))


def _begin_notes(notes: Element, place: str) -> None:
    for shape in notes.iter("{*}sp"):
        if attribute(shape.find(".//{*}ph"), "type") == "body":
            for first in shape.findall("{*}txBody/{*}p")[:1]:
                first.addprevious(_paragraph(notes, place))


def _paragraph(root: Element, place: str) -> Element:
    drawing = next(
        (ns for ns in root.nsmap.values() if ns.endswith("/main") and "drawing" in ns), ""
    )
    text = f"<pPr><buNone/></pPr><r><t>{PLACE}{escape(place)}</t></r>"
    return etree.fromstring(f'<p xmlns="{drawing}">{text}</p>')


def _restyle(root: Element) -> None:
    for shown in list(root.iter("{*}cNvPr")):
        if shown.get("hidden") in ("1", "true"):
            remove(list(shown.iterancestors())[1])
    for properties in root.iter("{*}rPr", "{*}defRPr"):
        lift = properties.get("baseline", "").rstrip("%")
        properties.set("i", str(int(lift.isdecimal() and int(lift) > 0)))
    for run in root.iter("{*}r"):
        font, symbols = (attribute(run.find(f"*/{{*}}{n}"), "typeface") for n in ("latin", "sym"))
        for text in run.iter("{*}t"):
            text.text = without_private_symbols(as_drawn(text.text or "", font), symbols)
