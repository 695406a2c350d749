"""From an element tree to lines. It knows HTML's tags and those of trafilatura's output."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from briefwire.documents.lines import clean_line, code_lines
from briefwire.documents.tables import SEPARATOR

_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|details|div|fig(caption|ure)|footer"
    "|h[1-6r]|header|li|main|nav|[ou]l|p|section|summary|table|t[dhr]"
    "|cell|head|item|lb|list|quote|row"
)
_UNSHOWN = frozenset({"script", "style", "template", "noscript", "svg", "title"})
_LINE_BREAKS = ("br", "lb")


def parse_html(html: str) -> Element:
    """The tree of a page or fragment, however malformed."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    return etree.Element("html") if root is None else root


def text_of(element: Element) -> str:
    """Everything in an element, as one line."""
    return clean_line(" ".join(lines_of(element)))


def lines_of(root: Element) -> list[str]:
    lines: list[str] = []
    run: list[str] = []
    for piece in (*_pieces(root), []):
        if isinstance(piece, str):
            run.append(piece)
        else:
            lines += [clean_line("".join(run)), *piece]
            run.clear()
    return [line for line in lines if line]


def mark_exponents(root: Element) -> None:
    """Keep 10<sup>6</sup> from being read as 106."""
    for raised in root.iter("sup"):
        previous, parent = raised.getprevious(), raised.getparent()
        if previous is not None:
            before = previous.tail or text_of(previous)
        else:
            before = (parent.text or "") if parent is not None else ""
        if before[-1:].isdigit() and re.match(r"[-−+]?\d", text_of(raised)):
            raised.text = f"^{raised.text or ''}"


def _pieces(element: Element) -> Iterator[str | list[str]]:
    """Running text as strings. A list holds finished lines, and ends the line before it."""
    if not isinstance(element.tag, str) or element.tag in _UNSHOWN:
        return
    if _is_code_block(element):
        yield code_lines(_verbatim(element))
    elif element.tag in ("tr", "row") and (cells := _plain_cells(element)):
        yield [SEPARATOR.join(cells)]
    elif _BLOCKS.fullmatch(element.tag):
        yield []
        yield from _contents(element)
        yield []
    else:
        yield from _contents(element)


def _contents(element: Element) -> Iterator[str | list[str]]:
    yield element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""


def _plain_cells(row: Element) -> list[str]:
    """The cells' text; nothing if one holds paragraphs, as in a table used for layout."""
    if any(len(cell.findall(".//p")) > 1 or cell.find(".//table") is not None for cell in row):
        return []
    return [text for cell in row if (text := text_of(cell))]


def _is_code_block(element: Element) -> bool:
    if element.tag == "code":
        return "\n" in _verbatim(element).strip()
    return "pre" in (element.tag, element.get("rend"))


def _verbatim(element: Element) -> str:
    if element.tag in _LINE_BREAKS:
        return "\n"
    inner = (_verbatim(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
