"""The table logic that all formats share, through CSV and HTML."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.documents.markdown import markdown_to_page
from briefwire.documents.tables.scale import split_scale
from tests.support.reading import lines, parse


def rows(*given):
    return lines("\n".join(given), "t.csv")


def table(body):
    return markdown_to_page(f"<table>{body}</table>").text.split("\n")


def test_a_group_in_a_csv_header_reaches_over_its_columns_and_no_further():
    assert rows(",Revenue,,Profit,,", "Region,2023,2024,2023,2024,Staff", "Tarn,4,5,3,8,70") == [
        "Region: Tarn | Revenue 2023: 4 | Revenue 2024: 5 | Profit 2023: 3 | Profit 2024: 8"
        " | Staff: 70"
    ]


def test_groups_that_could_lie_either_way_name_no_column():
    assert rows(",,Revenue,,Profit", "Region,2023,2024,2023,2024", "Tarn,4,5,3,8") == [
        "Revenue | Profit",
        "Region | 2023 | 2024 | 2023 | 2024",
        "Region: Tarn | 4 | 5 | 3 | 8",
    ]


def test_a_row_of_units_joins_the_header():
    assert rows("Site,Flow,Cost,Share", ",(l/s),$,-", "Alder,12,3,9") == [
        "Site: Alder | Flow (l/s): 12 | Cost $: 3 | Share: 9"
    ]


@pytest.mark.parametrize(
    "given",
    [
        ("Supplier,Norvik Marine", "Contract value,£480", "Notice period,90 days"),
        ("Supplier,Norvik Marine", "Contract value,£480", "First deposit,£20"),
        ("Name:,Ann,Date:,Today", "Town:,Leeds,Sum:,40"),
        ("Ann,1990,Leeds", "Bob,1985,York"),
    ],
)
def test_keys_and_values_and_bare_data_have_no_header(given):
    assert rows(*given) == [row.replace(",", " | ") for row in given]


def test_a_second_block_stands_under_its_own_years():
    assert rows("Item,2024,2023", "Sales,5,4", ",2022,2021", "Sales,3,2")[1] == (
        "Sales | 2022: 3 | 2021: 2"
    )


def test_figures_that_look_like_years_are_a_row():
    assert rows("Firm,Acme,Beta", "Founded,1998,2005", "Staff,120,80") == [
        *("Firm: Founded | Acme: 1998 | Beta: 2005", "Firm: Staff | Acme: 120 | Beta: 80")
    ]
    assert rows(",2024,2025", "Units,2000,2010", "Cost,7,8")[1] == "Cost | 2024: 7 | 2025: 8"
    assert rows("Item,2024,2025", "Price,5,6", "Units,2000,2010", "Cost,7,8")[2] == (
        "Item: Cost | 2024: 7 | 2025: 8"
    )


def test_after_what_may_be_another_header_no_column_is_named():
    given = ["Assets,2024,2023", "Cash,5,4", "Maturity,Under 1 year,Over 1 year", "Loans,7,30"]
    assert rows(*given)[1:] == ["Maturity | Under 1 year | Over 1 year", "Loans | 7 | 30"]


def test_a_scale_holds_under_other_years_and_not_under_other_names():
    given = [
        "€ million,2024,2023",
        "Sales,5,4",
        ",2022,2021",
        "Sales,3,2",
        ",Men,Women",
        "Drivers,9,8",
    ]
    assert rows(*given)[2:] == [
        "Sales | 2022: 3 | 2021: 2 | (€ million)",
        "Drivers | Men: 9 | Women: 8",
    ]


def test_a_count_has_no_scale():
    assert (
        rows("€ million,2024,2023", "Staff (number),12,11")[1]
        == "Staff (number) | 2024: 12 | 2023: 11"
    )


def test_a_row_with_a_stray_separator_claims_no_column():
    assert rows("Site,Cost,Staff", "Alder,5,2", "Birch,1,200,3", "Cedar,7,4")[1] == (
        "Birch | 1 | 200 | 3"
    )


def test_a_row_has_its_title_and_scale_as_context_and_its_cells_their_columns():
    page = parse(
        'Balance sheet\n(in millions)\n,2024,2023\nStock,"1,559",642\nMargin,4%,5%', "t.csv"
    )
    *_, table = page.segments
    stock, margin = page.rows(table)
    assert [page.text[start:end] for start, end in table.context] == [
        *("Balance sheet", "(in millions)")
    ]
    assert stock.cells == (("", "Stock"), ("2024", "1,559"), ("2023", "642"), ("", "(in millions)"))
    assert page.text[margin.start : margin.end] == "Margin | 2024: 4% | 2023: 5%"


def test_a_scale_is_not_carried_past_a_section_that_has_its_own():
    *_, shares, _, staff = rows(
        "(in millions),2024,2023",
        "Sales,5,4",
        "Shares (in thousands)",
        "Basic,9,8",
        "People",
        "Staff,7,6",
    )
    assert (shares, staff) == ("Basic | 2024: 9 | 2023: 8", "Staff | 2024: 7 | 2023: 6")


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("Sales (in millions, except per share data)", "in millions, except per share data"),
        ("Amounts in thousands of euros", "Amounts in thousands of euros"),
        ("£'000", "£'000"),
        ("(Millions of dollars)", "Millions of dollars"),
        ("Sales rose ($5 million)", ""),
        ("Millions of people use it", ""),
        ("It is used in thousands of homes", ""),
    ],
)
def test_a_scale_is_told_from_an_amount(text, scale):
    assert split_scale(text)[0] == scale


def test_a_merged_cell_is_given_once_under_all_its_columns():
    assert table("<tr><th>Site<th>Spring<th>Summer<tr><td>Birch<td colspan=2>£30") == [
        "Site: Birch | Spring / Summer: £30"
    ]


def test_signs_in_columns_of_their_own_join_their_figures():
    body = "<tr><th><th colspan=3>2024<tr><td>Loss<td>$<td>(1,200<td>)"
    assert table(body) == ["Loss | 2024: $(1,200)"]


def test_a_label_gains_the_section_that_it_is_indented_under():
    body = """<tr><th><th>2024<tr><td>Earnings per share:<td>
        <tr><td style="padding-left: 9pt">Basic<td>3.10<tr><td>Dividends<td>1.00"""
    assert table(body)[1:] == ["Earnings per share – Basic | 2024: 3.10", "Dividends | 2024: 1.00"]


def test_a_named_total_has_no_section_and_a_row_of_percentages_no_scale():
    body = """<tr><th>($ million)<th>2024<tr><td>Long-term liabilities:<td>
        <tr><td style="padding-left: 9pt">Total liabilities<td>52<tr><td>% growth<td>3"""
    assert table(body)[2:] == ["Total liabilities | 2024: 52 | ($ million)", "% growth | 2024: 3"]


def test_long_names_on_many_rows_give_way_to_letters_and_a_key():
    names = [f"Answer to question {n}: {'how often? ' * 18}".strip() for n in range(100)]
    data = "\n".join([",".join(names), *[",".join(["7"] * 100)] * 1000])
    page = parse(data, "t.csv")
    last = page.segments[-1]
    assert len(page.text) < 20 * len(data)
    assert page.text.endswith("CU: 7 | CV: 7")
    assert page.text[slice(*last.context[-1])].endswith(f"Column CV: {names[-1]}")


@given(st.lists(st.lists(st.none() | st.integers(-999, 999), min_size=3, max_size=3), min_size=1))
def test_every_figure_keeps_its_row_and_column(figures):
    names = ["Income", "Spending", "Debt"]
    csv.writer(file := io.StringIO()).writerows(
        [["Fund", *names], *([f"Fund {chr(97 + n % 26)}", *row] for n, row in enumerate(figures))]
    )
    page = parse(file.getvalue(), "t.csv")
    found = [r.cells[1:] for s in page.segments if s.kind == "table" for r in page.rows(s)]
    expected = [
        tuple(
            (name, str(value)) for name, value in zip(names, row, strict=True) if value is not None
        )
        for row in figures
    ]
    assert found == list(filter(None, expected)) or not any(expected)
