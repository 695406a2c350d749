"""Rewrites HTML's data tables so that each row holds one cell: its finished line."""

from lxml import etree
from lxml.etree import _Element as Element

from briefwire.documents.markup import text_of
from briefwire.documents.tables import column_names, row_line

MAX_COLUMNS = 100
MAX_CELL_CHARACTERS = 1000


def label_rows(root: Element) -> None:
    for table in list(root.iter("table")):
        rows = [row for row in table.iter("tr") if _cells(row)]
        if table.find(".//table") is None and table.find(".//pre") is None and len(rows) > 1:
            _label(rows)


def _label(rows: list[Element]) -> None:
    texts = {cell: text_of(cell) for row in rows for cell in _cells(row)}
    if max(map(len, texts.values())) > MAX_CELL_CHARACTERS or _is_menu(texts):
        return
    header: list[list[str]] = []
    names: list[str] = []
    for row, cells in zip(rows, _grid(rows), strict=True):
        values = [texts[cell] if cell is not None else "" for cell in cells]
        if len(set(cells) - {None}) == 1 and cells[0] is not None and len(cells) > 1:
            line = values[0]  # A heading across the table.
        elif len(cells) > 1 and row is not rows[-1] and _is_header(row, first=not names):
            header.append(values)
            names, line = column_names(header), ""
        else:
            header = []
            line = row_line(values, names) if names else row_line(_own(cells, texts))
        row.clear()
        etree.SubElement(row, "td").text = line


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row if cell.tag in ("td", "th")]


def _own(cells: list[Element | None], texts: dict[Element, str]) -> list[str]:
    return [texts[cell] for cell in dict.fromkeys(cells) if cell is not None]


def _is_menu(texts: dict[Element, str]) -> bool:
    """Links and no header. Left as it is, so that the extractor can tell that it is a menu."""
    linked = sum(len(text_of(link)) for cell in texts for link in cell.iter("a"))
    headed = sum(cell.tag == "th" for cell in texts) > 1
    return linked > (0.9 if headed else 0.5) * sum(map(len, texts.values()))


def _is_header(row: Element, *, first: bool) -> bool:
    parent = row.getparent()
    if parent is not None and parent.tag == "thead":
        return True
    filled = [cell for cell in _cells(row) if text_of(cell)]
    if len(filled) < 2:
        return False
    if all(cell.tag == "th" for cell in filled):
        return True
    return first and row.getprevious() is None and all(map(_is_bold, filled))


def _is_bold(cell: Element) -> bool:
    return any(text_of(bold) == text_of(cell) for bold in cell.iter("b", "strong"))


def _grid(rows: list[Element]) -> list[list[Element | None]]:
    """The cell at each place. One that spans rows or columns stands in all of them."""
    places: list[dict[int, Element]] = [{} for _ in rows]
    for index, row in enumerate(rows):
        column = 0
        for cell in _cells(row):
            while column in places[index]:
                column += 1
            columns = range(column, column + min(_span(cell, "colspan"), MAX_COLUMNS))
            for covered in places[index : index + _span(cell, "rowspan")]:
                covered.update(dict.fromkeys(columns, cell))
    return [[row.get(column) for column in range(max(row) + 1)] for row in places]


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(1, int(value[:4])) if value.isdecimal() else 1
