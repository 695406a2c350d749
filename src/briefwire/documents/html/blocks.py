"""From an element tree to blocks, in reading order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lxml import etree
from lxml.etree import _Element as Element

from briefwire.documents.builder import PageBuilder
from briefwire.documents.inline import Run, Script, line_of
from briefwire.documents.lines import code_lines
from briefwire.documents.numbering import item_number
from briefwire.documents.tables.cells import MAX_CELL_CHARACTERS, Cell, Row, is_figure
from briefwire.documents.tables.writer import TableWriter
from briefwire.schemas.page import SegmentKind

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset(
    {*_HEADINGS, "address", "article", "aside", "blockquote", "body", "br", "button", "caption"}
    | {"center", "dd", "details", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer"}
    | {"form", "header", "hr", "legend", "li", "main", "nav", "ol", "p", "pre", "section"}
    | {"summary", "table", "td", "th", "tr", "ul"}
)
UNSHOWN = frozenset({"head", "script", "style", "template", "noscript", "svg", "title", "rt", "rp"})

_KINDS: dict[str, SegmentKind] = {
    **dict.fromkeys(_HEADINGS, "heading"),
    **dict.fromkeys(("caption", "figcaption"), "caption"),
    **dict.fromkeys(("li", "dd"), "item"),
}
_SCRIPTS: dict[str, Script] = {"sup": "raised", "sub": "lowered"}
_NOTE_MARK = re.compile(r"\(?(\w{1,3})\)?")
_FOOTNOTE = re.compile(r"\b(?:foot|end)note\b|^fn[-:_]?\d|cite_note")
_MAX_SPAN = 200


@dataclass(eq=False)
class Block:
    element: Element
    kind: SegmentKind
    text: str
    """Of a table, that of its cells."""
    level: int = 0
    number: str = ""
    linked: int = 0
    """How many of its characters are in links."""
    rows: list[Row] = field(default_factory=list)


def parse_html(html: str) -> Element:
    """The tree of a page or fragment, however malformed."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    return etree.Element("html") if root is None else root


def add_blocks(page: PageBuilder, blocks: Iterable[Block]) -> None:
    for block in blocks:
        if block.rows:
            TableWriter(page).write(block.rows)
        else:
            page.add(
                block.kind,
                f"{block.number} {block.text}" if block.number else block.text,
                block.level,
            )


def blocks_of(root: Element) -> list[Block]:
    walk = _Walk()
    walk.visit(root, Block(root, "paragraph", ""), "level", is_link=False)
    walk.end_block(Block(root, "paragraph", ""))
    return walk.blocks


def text_of(element: Element) -> str:
    """Everything in an element, as one line."""
    return _joined(blocks_of(element))


def is_inline(element: Element) -> bool:
    return element.tag not in BLOCKS


def _joined(blocks: Iterable[Block]) -> str:
    """The items of a list, and figures on lines of their own, are kept apart."""
    text, last = "", None
    for block in blocks:
        are_items = last and last.kind == block.kind == "item" and text[-1] not in ".,;:"
        are_figures = text[-1:].isdigit() and block.text[0].isdigit()
        text += f"{'; ' if are_items or are_figures else ' '}{' '.join(block.text.split())}"
        last = block
    return text.strip()


class _Walk:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._runs: list[Run] = []
        self._linked = 0
        self._number = ""
        self._counts: dict[Element, int] = {}

    def visit(self, element: Element, within: Block, script: Script, *, is_link: bool) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in UNSHOWN:
            return
        if tag == "sup" and (mark := _note_mark(element)):
            self._runs.append(Run(f"[{mark}]"))
            return
        is_code = tag == "pre" or (tag == "code" and "\n" in _verbatim(element).strip())
        outer = within
        if tag in BLOCKS or is_code:
            self.end_block(outer)
            if is_code:
                self._add(
                    Block(element, "code", "\n".join(filter(None, code_lines(_verbatim(element)))))
                )
                return
            if tag == "table" and self._add_table(element):
                return
            within = self._enter(element, outer)
        script, is_link = _SCRIPTS.get(tag, script), is_link or tag == "a"
        self._text(element.text, script, is_link)
        for child in element:
            self.visit(child, within, script, is_link=is_link)
            self._text(child.tail, script, is_link)
        if within is not outer:
            self.end_block(within)
            self._number = "" if tag == "li" else self._number

    def end_block(self, within: Block) -> None:
        if self._runs and (text := line_of(self._runs)):
            self._add(
                Block(within.element, within.kind, text, within.level, self._number, self._linked)
            )
            self._number = ""
        self._runs, self._linked = [], 0

    def _text(self, text: str | None, script: Script, is_link: bool) -> None:
        if text and (self._runs or not text.isspace()):
            self._runs.append(Run(text, script))
            self._linked += len(text.strip()) * is_link

    def _add(self, block: Block) -> None:
        if block.text:
            self.blocks.append(block)

    def _enter(self, element: Element, outer: Block) -> Block:
        kind, level = _KINDS.get(element.tag, outer.kind), outer.level
        if element.tag in _HEADINGS:
            level = int(element.tag[1])
        elif element.tag == "li":
            level, self._number = level + 1, self._item_number(element)
        if (
            _FOOTNOTE.search(f"{element.get('id', '')} {element.get('role', '')}")
            or outer.kind == "footnote"
        ):
            kind = "footnote"
        return Block(element, kind, "", level)

    def _item_number(self, item: Element) -> str:
        parent = item.getparent()
        if parent is None or parent.tag != "ol":
            return ""
        is_reversed = parent.get("reversed") is not None
        if parent in self._counts:
            number = self._counts[parent] + (-1 if is_reversed else 1)
        else:
            number = _integer(parent, "start", len(parent.findall("li")) if is_reversed else 1)
        self._counts[parent] = _integer(item, "value", number)
        return item_number(self._counts[parent], parent.get("type", "1"))

    def _add_table(self, table: Element) -> bool:
        """False for one that only lays out the page."""
        stored = table.xpath("tr | thead/tr | tbody/tr | tfoot/tr | form/tr")
        assert isinstance(stored, list)
        rows = [row for row in stored if isinstance(row, Element)]
        is_infobox = "infobox" in table.get("class", "")
        has_blocks = next(table.iterdescendants("table", "pre", "h1", "h2"), None) is not None
        if table.get("role") == "presentation" or (has_blocks and not _has_header(rows)):
            return False
        read = {cell: blocks_of(cell) for row in rows for cell in _cells(row)}
        texts = {cell: _joined(blocks) for cell, blocks in read.items()}
        longest = max(map(len, texts.values()), default=0)
        if longest > MAX_CELL_CHARACTERS * (10 if is_infobox or _has_header(rows) else 1):
            return False
        placed = list(_placed(rows, texts))
        if all(len(row.cells) < 2 for row in placed):
            return False
        for caption in table.iterfind("caption"):
            self.blocks += blocks_of(caption)
        for row in placed if is_infobox else ():
            row.is_header, row.indent = False, row.cells[0].text.startswith("•")
            row.cells = [
                cell._replace(text=cell.text.lstrip("• ") or cell.text, bold=not at)
                for at, cell in enumerate(row.cells)
            ]
        linked = sum(block.linked for blocks in read.values() for block in blocks)
        self._add(
            Block(table, "table", " ".join(texts.values()).strip(), linked=linked, rows=placed)
        )
        return True


def _placed(rows: list[Element], texts: dict[Element, str]) -> Iterator[Row]:
    """A cell that spans rows stands in each of them."""
    reaching: list[tuple[int, Cell]] = []
    for at, row in enumerate(rows):
        reaching = [(end, cell) for end, cell in reaching if end > at]
        taken = {column for _, cell in reaching for column in range(cell.first, cell.last + 1)}
        column = 0
        for element in (elements := _cells(row)):
            while column in taken:
                column += 1
            last = column + max(1, min(_integer(element, "colspan", 1), _MAX_SPAN)) - 1
            cell = Cell(texts[element], column, last, _is_bold(element, texts[element]))
            reaching.append((at + (_integer(element, "rowspan", 1) or len(rows)), cell))
            column = last + 1
        filled = [element for element in elements if texts[element]]
        cells = sorted((cell for _, cell in reaching if cell.text), key=lambda cell: cell.first)
        if filled:
            yield Row(cells, _is_header(row, filled, cells), indent=_indent(filled[0]))


def _is_header(row: Element, filled: list[Element], cells: list[Cell]) -> bool:
    """Not a row of totals, or a heading across the table, which are often set as headers too."""
    parent = row.getparent()
    section = "" if parent is None else parent.tag
    if section == "tfoot" or (len(cells) == 1 and not cells[0].first):
        return False
    is_marked = all(cell.tag == "th" and cell.get("scope") != "row" for cell in filled)
    has_amounts = any(is_figure(cell.text) for cell in cells)
    return section == "thead" or (is_marked and not (has_amounts and row.getprevious() is not None))


def _has_header(rows: list[Element]) -> bool:
    return sum(cell.tag == "th" for row in rows for cell in _cells(row)) > 1


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def _is_bold(cell: Element, text: str) -> bool:
    if cell.tag == "th":
        return True
    bold = (e for e in cell.iter("*") if e.tag in ("b", "strong") or e.get("bold") is not None)
    shown = "".join(piece for e in bold for part in e.itertext() for piece in str(part).split())
    return len(shown) >= len(text.replace(" ", ""))


def _indent(cell: Element) -> float:
    return sum(float(element.get("indent", 0)) for element in cell.iter("*"))


def _note_mark(raised: Element) -> str:
    """A raised link within the page is a footnote's mark, whatever stands before it."""
    link = raised.find(".//a")
    link = raised.getparent() if link is None else link
    if link is None or link.tag != "a" or "#" not in link.get("href", ""):
        return ""
    mark = _NOTE_MARK.fullmatch("".join(map(str, raised.itertext())).strip())
    return mark[1] if mark else ""


def _integer(element: Element, name: str, default: int) -> int:
    value = element.get(name, "").strip()
    return int(value[:6]) if value.isdecimal() else default


def _verbatim(element: Element) -> str:
    if element.tag == "br":
        return "\n"
    inner = (_verbatim(child) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
