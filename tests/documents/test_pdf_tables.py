import pytest

from tests.support.files import drawn
from tests.support.reading import lines, parse, place_of

RIGHT_EDGES = (330, 400, 470, 540)


def rows(canvas, y, *given):
    """Each is a label, indented by its spaces, and then figures that are set to the right."""
    for at, (label, *values) in enumerate(given):
        indent = 5 * (len(label) - len(label.lstrip()))
        canvas.drawString(60 + indent, y - 14 * at, label.strip())
        for right, value in zip(RIGHT_EDGES, values, strict=False):
            if value.startswith("$"):
                canvas.drawString(right - 55, y - 14 * at, "$")
            canvas.drawRightString(right, y - 14 * at, value.lstrip("$"))


def statement(canvas):
    canvas.drawCentredString(306, 760, "Balance Sheet")
    canvas.drawCentredString(306, 746, "(In millions)")
    rows(
        canvas,
        715,
        ("", "May 31,", "May 26,"),
        ("", "2024", "2023"),
        ("Current assets:",),
        ("  Cash", "$1,677.8", "$450.0"),
        ("  Receivables, net of the allowance for",),
        ("    doubtful accounts", "", "(12.5)"),
        ("Total assets", "$3,104.1", "$2,009.3"),
    )


def test_a_row_has_its_section_periods_and_scale():
    assert lines(drawn(statement))[3:] == [
        "Current assets – Cash | May 31, 2024: $1,677.8 | May 26, 2023: $450.0 | (In millions)",
        "Current assets – Receivables, net of the allowance for doubtful accounts"
        " | May 26, 2023: (12.5) | (In millions)",
        "Total assets | May 31, 2024: $3,104.1 | May 26, 2023: $2,009.3 | (In millions)",
    ]


def test_a_table_that_runs_over_a_page_keeps_its_header_title_and_scale():
    more = [("Debt", "$900.0", "$800.0"), ("Equity", "$2,204.1", "$1,209.3")]
    page = parse(drawn(statement, lambda canvas: rows(canvas, 750, *more)))
    row = "Debt | May 31, 2024: $900.0 | May 26, 2023: $800.0 | (In millions)"
    assert place_of(page, row) == "p. 2"
    assert page.text[slice(*page.segments[-1].context[0])] == "Balance Sheet"


def test_a_table_under_a_new_title_inherits_nothing():
    def other(canvas):
        canvas.drawString(60, 765, "Our people are spread as follows.")
        rows(canvas, 745, ("Drivers", "1,900.0", "800.0"), ("Clerks", "1,204.1", "209.3"))

    assert lines(drawn(statement, other))[-1] == "Clerks | 1,204.1 | 209.3"


def test_groups_reach_over_their_columns_and_a_wrapped_name_does_not():
    def draw(canvas):
        canvas.drawCentredString(350, 728, "Three months")
        canvas.drawCentredString(490, 728, "Six months")
        names = [("", "", "Net", "", "Net"), ("", "Sales", "income", "Sales", "income")]
        rows(canvas, 714, *names, ("North", "1,000", "200", "3,000", "400"))

    assert lines(drawn(draw)) == [
        "North | Three months Sales: 1,000 | Three months Net income: 200"
        " | Six months Sales: 3,000 | Six months Net income: 400"
    ]


def test_two_dates_with_only_a_space_between_them_are_two_names():
    def draw(canvas):
        canvas.drawRightString(400, 714, "July 2, December 31,")
        rows(canvas, 700, ("", "2023", "2022"), ("Bonds", "$1,000", "$2,000"))

    assert lines(drawn(draw)) == ["Bonds | July 2, 2023: $1,000 | December 31, 2022: $2,000"]


def test_a_rule_shows_how_far_a_group_reaches():
    def draw(canvas):
        canvas.drawCentredString(365, 728, "Cost")
        canvas.line(255, 725, 475, 725)
        rows(canvas, 714, ("", "Low", "Mid", "High", "Staff"), ("North", "1", "2", "3", "40"))

    assert lines(drawn(draw)) == ["North | Cost Low: 1 | Cost Mid: 2 | Cost High: 3 | Staff: 40"]


def test_a_second_header_replaces_the_first():
    def draw(canvas):
        rows(canvas, 700, ("", "2024", "2023"), ("Sales", "500", "400"))
        rows(canvas, 660, ("", "2022", "2021"), ("Sales", "300", "200"))

    assert lines(drawn(draw)) == ["Sales | 2024: 500 | 2023: 400", "Sales | 2022: 300 | 2021: 200"]


def test_columns_that_cannot_be_told_apart_get_no_name_and_the_header_is_shown():
    table = [("", "2024", "2023", "2024", "2023"), ("Sales", "1", "2", "3", "4")]
    assert lines(drawn(lambda canvas: rows(canvas, 700, *table))) == [
        *("2024 | 2023 | 2024 | 2023", "Sales | 1 | 2 | 3 | 4")
    ]


def test_counts_with_their_shares_and_figures_like_years_are_rows():
    table = [
        ("Event", "Drug", "None"),
        ("Founded", "1998", "2005"),
        ("Death", "12 (10%)", "24 (20%)"),
    ]
    assert lines(drawn(lambda canvas: rows(canvas, 700, *table))) == [
        "Event: Founded | Drug: 1998 | None: 2005",
        "Event: Death | Drug: 12 (10%) | None: 24 (20%)",
    ]


def test_the_first_entries_of_a_form_are_no_header():
    form = [("Supplier", "Norvik"), ("Town", "Leeds"), ("Value", "480,000")]
    assert lines(drawn(lambda canvas: rows(canvas, 700, *form))) == list(map(" | ".join, form))


def test_a_table_of_words_has_its_bold_header_and_wrapped_cells():
    def draw(canvas):
        table = [("Risk", "Response"), ("Flood", "Move the pumps to"), ("", "higher ground")]
        for at, row in enumerate([*table, ("Fire", "Fit alarms")]):
            canvas.setFont("Helvetica" if at else "Helvetica-Bold", 10)
            for x, text in zip((60, 200), row, strict=True):
                canvas.drawString(x, 700 - 13 * at, text)

    assert lines(drawn(draw)) == [
        "Risk: Flood | Response: Move the pumps to higher ground",
        "Risk: Fire | Response: Fit alarms",
    ]


def test_a_name_over_an_empty_column_is_not_lost():
    table = [("", "Income", "Debt", "Spending"), ("Roof", "4,200", "", "300")]
    assert lines(drawn(lambda canvas: rows(canvas, 700, *table))) == [
        *("Debt", "Roof | Income: 4,200 | Spending: 300")
    ]


@pytest.mark.parametrize("odd", [("1.4:1", "1.6:1"), ("4.50:1.00", "Not applicable")])
def test_a_row_of_ratios_is_no_new_header(odd):
    def draw(canvas):
        rows(canvas, 740, ("", "2024", "2023"), ("Cash", "$677", "$450"))
        rows(canvas, 700, ("Cover", *odd), ("Stock", "$904", "$481"), ("Debt", "$87", "$89"))

    assert lines(drawn(draw))[1:3] == [
        f"Cover | 2024: {odd[0]} | 2023: {odd[1]}",
        "Stock | 2024: $904 | 2023: $481",
    ]


def test_days_and_turns_are_not_in_millions():
    table = "(in millions),2024,2023\nDebt,87,89\nDays sales outstanding,49,57\nStock turns,3.7,3.2"

    assert ["millions" in row for row in lines(table, "measures.csv")[-3:]] == [True, False, False]


def test_a_line_of_periods_beside_a_scale_begins_a_new_header():
    table = "Fuel,2024 Volume,2023 Volume\nOil,14 t,17 t\n(in millions),2024,2023\nSwaps,19,13"

    assert lines(table.encode(), "hedges.csv")[-1] == "Swaps | 2024: 19 | 2023: 13 | (in millions)"


def test_a_title_with_its_owner_at_the_far_right_is_a_heading():
    def draw(canvas):
        canvas.drawString(60, 740, "The auditors found nothing to report in the year.")
        canvas.setFont("Helvetica-Bold", 12)
        canvas.drawString(60, 700, "Group Balance Sheet")
        canvas.drawRightString(550, 700, "Norvik Ferries and Subsidiaries")
        canvas.setFont("Helvetica", 12)
        canvas.drawString(60, 660, "All amounts are as they stood at the end of the year.")

    assert [segment.kind for segment in parse(drawn(draw)).segments] == [
        *("paragraph", "heading", "paragraph")
    ]
