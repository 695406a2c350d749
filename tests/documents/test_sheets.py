from datetime import date, datetime, timedelta

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from briefwire.documents.sheets.number_formats import shown
from tests.support.files import opendocument, saved
from tests.support.reading import lines, parse, place_of


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.1234, "0.0%", "12.3%"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (2.5, "0", "3"),
        (1.5, "0.0#", "1.5"),
        (42, "00000", "00042"),
        (-5, '"£"#,##0;("£"#,##0)', "(£5)"),
        (-5, '"£"#,##0', "-£5"),
        (-5, "0;[Red]0", "-5"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"??_);_(@_)', "-"),
        (1234.5, r"#,##0.00\ [$€-407]", "1,234.50 €"),
        (1234567, '0.0,,"m"', "1.2m"),
        (2500, '[>=1000000]0.0,,"m";[>=1000]0.0,"k";0', "2.5k"),
        (12345, "0.00E+00", "1.23E+04"),
        (5, ";;;", ""),
        (datetime(2024, 3, 5), "mm-dd-yy", "2024-03-05"),
        (date(2024, 3, 1), "mmm-yy", "Mar 2024"),
        (timedelta(hours=36), "[h]:mm", "36:00:00"),
        (True, "General", "TRUE"),
    ],
)
def test_a_value_is_shown_as_its_format_says(value, format, text):
    assert shown(value, format) == text


@given(st.floats(-1e9, 1e9), st.sampled_from(["0.00", "#,##0.00", "#,##0.00;-#,##0.00"]))
def test_a_shown_number_is_the_stored_one_rounded(value, format):
    assert float(shown(value, format).replace(",", "")) == pytest.approx(value, abs=0.0051)


def costs_in_xlsx():
    book = openpyxl.Workbook()
    (sheet := book.active).title = "Costs"
    for row in [[], [None, "Depot", "Share", None], [None, None, 2023, 2024]]:
        sheet.append(row)
    for row in [["Kendal", 0.25, 0.5], ["Secret", 1, 1], ["Selby", 0.1, 0.75]]:
        sheet.append([None, *row])
        for cell in sheet[sheet.max_row]:
            cell.number_format = "0%"
    sheet.merge_cells("C2:D2")
    sheet.row_dimensions[5].hidden = True
    sheet["C6"].font = Font(strike=True)
    book.create_sheet("Workings").sheet_state = "hidden"
    return saved(book)


def costs_in_xls():
    book, share = xlwt.Workbook(), xlwt.easyxf(num_format_str="0%")
    sheet = book.add_sheet("Costs")
    sheet.write(1, 1, "Depot")
    sheet.write_merge(1, 1, 2, 3, "Share")
    for at, row in enumerate([[None, 2023, 2024], ["Kendal", 0.25, 0.5], ["Secret", 1, 1]], 2):
        for column, value in enumerate(row, 1):
            sheet.write(at, column, value, *([share] if at > 2 else []))
    sheet.write(5, 1, "Selby")
    sheet.write(5, 2, 0.1, xlwt.easyxf("font: struck_out on", "0%"))
    sheet.write(5, 3, 0.75, share)
    sheet.row(4).hidden = True
    book.add_sheet("Workings").visibility = 1
    return saved(book)


def costs_in_ods():
    def cell(text, more=""):
        return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"

    def row(*cells, more=""):
        return f"<table:table-row {more}><table:table-cell/>{''.join(cells)}</table:table-row>"

    rows = [
        row(),
        row(cell("Depot"), cell("Share", 'table:number-columns-spanned="2"')),
        row(cell(""), cell(2023), cell(2024)),
        row(cell("Kendal"), cell("25%"), cell("50%")),
        row(cell("Secret"), cell("100%"), more='table:visibility="collapse"'),
        row(cell("Selby"), cell("10%", 'table:style-name="gone"'), cell("75%")),
        row(more='table:number-rows-repeated="1048570"'),
    ]
    return opendocument(
        "spreadsheet",
        f'<table:table table:name="Costs">{"".join(rows)}</table:table>'
        '<table:table table:name="Workings" table:style-name="hid"/>',
        '<style:style style:name="hid"><style:table-properties table:display="false"/>'
        "</style:style>"
        '<style:style style:name="gone">'
        '<style:text-properties style:text-line-through-style="solid"/></style:style>',
    )


@pytest.mark.parametrize("make", [costs_in_xlsx, costs_in_xls, costs_in_ods])
def test_a_sheet_is_read_as_shown_and_cited_by_its_cells(make):
    page = parse(make())
    assert [(line, place_of(page, line)) for line in page.text.split("\n")] == [
        ("Costs", "Costs"),
        ("Depot: Kendal | Share 2023: 25% | Share 2024: 50%", "Costs!B4:D4"),
        ("Depot: Selby | Share 2024: 75%", "Costs!B6:D6"),
    ]
    assert list(map(str, page.unread)) == [
        *("Costs: some rows or columns are hidden", "Workings: the sheet is hidden")
    ]


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book)


def test_tables_under_and_beside_each_other_keep_their_own_headers():
    data = workbook(
        ["Depot", "Cost", None, "Route", "Miles"],
        ["Kendal", 52, None, "North", 31],
        [],
        ["Selby", 40],
        [],
        ["Staff"],
        ["Grade", "People"],
        ["Driver", 12],
    )
    assert lines(data)[1:] == [
        *("Depot: Kendal | Cost: 52", "Depot: Selby | Cost: 40", "Route: North | Miles: 31"),
        *("Staff", "Grade: Driver | People: 12"),
    ]


def test_raised_text_in_a_cell_and_a_formula_without_a_value():
    power = CellRichText("Holds 10", TextBlock(InlineFont(vertAlign="superscript"), "6"))
    page = parse(workbook([power], ["=1+1"]))
    assert (page.text, place_of(page, "10^6")) == ("Sheet\nHolds 10^6", "Sheet!A1")
    assert "never calculated" in page.unread[0].reason
