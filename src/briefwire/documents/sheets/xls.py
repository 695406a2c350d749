"""Excel 97 to 2003."""

import io
import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import Any

import xlrd

from briefwire.documents.builder import PageBuilder
from briefwire.documents.inline import Run, line_of
from briefwire.documents.sheets.number_formats import shown
from briefwire.documents.sheets.sheet import HIDDEN, SOME_HIDDEN, Merge, add_sheet
from briefwire.documents.symbols import as_drawn
from briefwire.documents.tables.cells import Cell, Row
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page

_RAISED = 1


def xls_to_page(data: bytes) -> Page:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        raise Unreadable(f"the XLS file cannot be opened ({error})") from None
    page = PageBuilder()
    for sheet in book.sheets():
        if sheet.visibility:
            page.leave_out(sheet.name, HIDDEN)
            continue
        merges = (
            Merge(top + 1, end, first, after - 1) for top, end, first, after in sheet.merged_cells
        )
        rows, columns = (
            {at for at, info in infos.items() if info.hidden}
            for infos in (sheet.rowinfo_map, sheet.colinfo_map)
        )
        add_sheet(page, sheet.name, _rows(sheet, rows, columns, page), merges)
        if rows or columns:
            page.leave_out(sheet.name, SOME_HIDDEN)
    return page.build()


def _rows(
    sheet: Any, hidden: set[int], hidden_columns: set[int], page: PageBuilder
) -> Iterator[Row]:
    book = sheet.book
    for at in (at for at in range(sheet.nrows) if at not in hidden):
        row = Row([], number=at + 1)
        for column, cell in enumerate(sheet.row(at)):
            if cell.value == "" or column in hidden_columns:
                continue
            style = book.xf_list[cell.xf_index]
            format = book.format_map[style.format_key].format_str or ""
            text = shown(_value(cell, book, format), format)
            fonts = [(0, style.font_index), *sheet.rich_text_runlist_map.get((at, column), ())]
            runs = (
                _run(text[start:end], book.font_list[font], page)
                for (start, font), (end, _) in pairwise([*fonts, (None, 0)])
            )
            if text := line_of(runs):
                row.indent = row.indent if row.cells else style.alignment.indent_level
                is_bold = book.font_list[style.font_index].weight > 500
                row.cells.append(Cell(text, column, column, is_bold))
        yield row


def _value(cell: Any, book: Any, format: str) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and re.search(r"\[[hms]+\]", format, re.IGNORECASE):
        return timedelta(days=cell.value)
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment.time() if cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code.get(cell.value)
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value


def _run(text: str, font: Any, page: PageBuilder) -> Run:
    if font.struck_out:
        page.withhold(text)
        return Run("")
    return Run(as_drawn(text, font.name), "raised" if font.escapement == _RAISED else "level")
