"""XLSX."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries

from briefwire.documents.builder import PageBuilder
from briefwire.documents.elements import local_name, relation_id
from briefwire.documents.inline import Run, line_of
from briefwire.documents.lines import clean_line, stated_title
from briefwire.documents.package import Package
from briefwire.documents.sheets.number_formats import shown
from briefwire.documents.sheets.sheet import HIDDEN, SOME_HIDDEN, Merge, add_sheet
from briefwire.documents.symbols import as_drawn
from briefwire.documents.tables.cells import Cell, Row
from briefwire.documents.worker import WORKER
from briefwire.schemas.page import Page

_WORKBOOK = "xl/workbook.xml"
_YES = ("1", "true")


@dataclass
class _Layout:
    """What openpyxl does not tell of a sheet that it streams."""

    merges: list[Merge] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated: int = 0
    rich_texts: dict[str, CellRichText] = field(default_factory=dict)
    """By cell, those that are not among the workbook's shared strings."""


def xlsx_to_page(package: Package, data: bytes) -> Page:
    page, parts = PageBuilder(), package.related(_WORKBOOK)
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, rich_text=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    for entry in package.part(_WORKBOOK).iterfind("{*}sheets/{*}sheet"):
        name = entry.get("name", "")
        if entry.get("state", "visible") != "visible":
            page.leave_out(name, HIDDEN)
        elif name in sheets:
            layout = _layout(package, parts[relation_id(entry)])
            add_sheet(page, name, _rows(sheets[name], layout, page), layout.merges)
            if layout.hidden_rows or layout.hidden_columns:
                page.leave_out(name, SOME_HIDDEN)
            if layout.uncalculated:
                reason = "some formulas were never calculated; open the file and save it again"
                page.leave_out(name, reason)
    title, author = package.about()
    return page.build(title=stated_title(title), author="" if author == "openpyxl" else author)


def _layout(package: Package, name: str) -> _Layout:
    layout = _Layout()
    tags = ("{*}row", "{*}col", "{*}mergeCell")
    elements = etree.iterparse(package.open(name), tag=tags, resolve_entities=False)
    for _, element in WORKER.with_progress(elements):
        kind, is_hidden = local_name(element), element.get("hidden") in _YES
        if kind == "mergeCell":
            first, top, last, bottom = (n or 1 for n in range_boundaries(element.get("ref")))
            layout.merges.append(Merge(top, bottom, first - 1, last - 1))
        elif kind == "col" and is_hidden:
            layout.hidden_columns.update(
                range(int(element.get("min")) - 1, int(element.get("max")))
            )
        elif kind == "row":
            if is_hidden:
                layout.hidden_rows.add(int(element.get("r", 0)))
            formulas = (formula.getparent() for formula in element.iter("{*}f"))
            layout.uncalculated += sum(
                not cell.findtext("{*}v") and cell.get("t") != "str" for cell in formulas
            )
            for text in element.iterfind("{*}c/{*}is[{*}r]"):
                layout.rich_texts[text.getparent().get("r")] = CellRichText.from_tree(text)
            element.clear()
    return layout


def _rows(sheet: Any, layout: _Layout, page: PageBuilder) -> Iterator[Row]:
    sheet.reset_dimensions()  # The stated ones are often wrong.
    for number, stored in enumerate(sheet.iter_rows(), 1):
        row = Row([], number=number)
        for column, cell in enumerate(() if number in layout.hidden_rows else stored):
            is_shown = cell.value is not None and column not in layout.hidden_columns
            if is_shown and (text := _text(cell, layout, page)):
                row.indent = row.indent if row.cells else cell.alignment.indent
                row.cells.append(Cell(text, column, column, bool(cell.font.b)))
        yield row


def _text(cell: Any, layout: _Layout, page: PageBuilder) -> str:
    value = layout.rich_texts.get(cell.coordinate, cell.value) if layout.rich_texts else cell.value
    if not isinstance(value, CellRichText):
        text = shown(value, cell.number_format or "")
        return clean_line(_run(text, cell.font, cell.font.name, page).text)
    runs = []
    for part in value:
        font = getattr(part, "font", cell.font)
        runs.append(_run(str(part), font, getattr(font, "rFont", None), page))
    return line_of(runs)


def _run(text: str, font: Any, family: str | None, page: PageBuilder) -> Run:
    if font.strike:
        page.withhold(text)
        return Run("")
    return Run(
        as_drawn(text, family or ""), "raised" if font.vertAlign == "superscript" else "level"
    )
