import pytest

from briefwire.checking.grounds import Ground
from briefwire.checking.statements import faults

SCALE = "(In Millions, Except per Share Data)"
STOCK = f"Inventories | May 26, 2019: 1,559.3 | May 27, 2018: 1,642.2 | {SCALE}"
COST = f"Cost of sales | Fiscal 2019: $11,108.4 | {SCALE}"
EARNINGS = f"Earnings per share – Diluted | Fiscal 2019: $2.90 | {SCALE}"
LOSS = "Other, net | 2019: (59.7) | Change: 12% | (£'000)"


SALES = f"Net sales | Fiscal 2019: $16,865.2 | Fiscal 2018: $15,740.4 | {SCALE}"
RESULT = f"Net earnings (loss) of shareholders | 2022: ($4,935) | 2021: $202 | {SCALE}"
PLANT = f"Purchases of equipment | 2020: (460.8) | 2019: (537.6) | {SCALE}"
MARGIN = "Operating margin | 2022: (5.3) % | 2021: 4.7 %"
SHOPS = "Shops | February 1, 2020: 977 | February 2, 2019: 997"


def passes(statement, *rows, **given):
    return not faults(statement, [Ground(row) for row in rows], "en", **given)


@pytest.mark.parametrize(
    ("statement", "row", "expected"),
    [
        ("Inventories were $1,559.3 million in 2019.", STOCK, True),
        ("Inventories were about $1.56 billion.", STOCK, True),
        ("Inventories were $1,559.3 in 2019.", STOCK, False),
        ("Inventories were $1,559.3 thousand.", STOCK, False),
        ("Cost of sales was €11,108.4 million.", COST, False),
        ("Diluted earnings per share were $2.90.", EARNINGS, True),
        ("It was an outflow of £59,700, a change of 12%.", LOSS, True),
        ("It was an outflow of $59,700.", LOSS, False),
    ],
)
def test_a_figure_of_a_row_has_the_rows_scale(statement, row, expected):
    assert passes(statement, row) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [("$16,865.2 million", True), ("$16.9 billion", True), ("$16,865.2", False)],
)
@pytest.mark.parametrize(
    "passage",
    [
        "(In Millions)\nNet sales | 2019: $16,865.2",
        "(In Millions)\nNet sales $ 16,865.2 $ 15,740.4",
        "Net sales ($ million) | 2019: 16,865.2",
        "Net sales | 2019, $m: 16,865.2",
    ],
)
def test_a_caption_or_a_label_may_give_the_scale(passage, statement, expected):
    assert passes(f"Net sales were {statement}.", passage) == expected


@pytest.mark.parametrize(
    ("statement", "row", "expected"),
    [
        ("FY2019 sales were $16,865.2 million.", SALES, True),
        ("FY2019 sales were $15,740.4 million.", SALES, False),
        ("Sales were $15.7 billion in FY19.", SALES, False),
        ("In 2019 sales were $15.7 billion, and in 2018 $16.9 billion.", SALES, False),
        ("It spent $537.6 million on land, plant and tools in 2020.", PLANT, False),
        ("In 2019 sales were $16.9 billion, up from $15.7 billion.", SALES, True),
        ("Sales rose from $15.7 billion in 2018 to $16.9 billion.", SALES, True),
        ("Sales of $16.9 billion were higher than in 2018.", SALES, True),
        ("Sales in 2018 and 2019 were $15.7 billion and $16.9 billion.", SALES, True),
        ("The firm, founded in 2018, had sales of $16.9 billion.", SALES, True),
        ("It led in 2019, having trailed in 2018 with sales of $15.7 billion.", SALES, True),
        ("Inventories were $1,642.2 million at the start of 2019.", STOCK, True),
        ("It had 977 shops in fiscal 2019.", SHOPS, True),
        ("It had 997 shops in 2020.", SHOPS, False),
        ("The margin was -5.3% (2021: 4.7%).", MARGIN, True),
    ],
)
def test_a_figure_belongs_to_its_columns_year(statement, row, expected):
    assert passes(statement, row) == expected


@pytest.mark.parametrize(
    ("statement", "row", "expected"),
    [
        ("It made a profit of $4,935 million.", RESULT, False),
        ("Net earnings were $4,935 million.", RESULT, False),
        ("It lost $4,935 million.", RESULT, True),
        ("Net earnings were -$4,935 million.", RESULT, True),
        ("Net earnings were $(4,935) million.", RESULT, True),
        ("Net earnings were -$4,935.", RESULT, False),
        ("It spent $460.8 million.", PLANT, True),
        ("It had capital expenditure of $460.8 million.", PLANT, True),
        ("Interest income was $12.", "Interest income | 2020: $(12)", True),
        ("The margin was 5.3%.", MARGIN, False),
        ("The margin was negative 5.3%.", MARGIN, True),
        ("The margin was -4.7%.", MARGIN, False),
    ],
)
def test_brackets_make_a_loss_but_an_outflow_needs_no_minus(statement, row, expected):
    assert passes(statement, row) == expected


@pytest.mark.parametrize(
    ("cell", "label", "expected"),
    [
        ("16,865.2", "Revenue ($ million) FY2019", True),
        ("16.9", "Revenue, $bn FY19", True),
        ("16,865.2", "Revenue FY2019", False),
        ("16,865.2", "Revenue (€ million) FY2019", False),
        ("16,865.2", "Revenue ($ million) FY2018", False),
    ],
)
def test_a_cells_label_gives_its_scale_unit_and_year(cell, label, expected):
    assert passes(cell, SALES, label=label) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Net sales were $20 billion in 2019.", False),
        ("Revenue was $20 billion.", False),
        ("Net sales were not $20 billion.", True),
        ("Net sales of $16.9 billion missed the $20 billion.", True),
    ],
)
def test_the_questions_figure_is_not_the_rows_value(statement, expected):
    assert passes(statement, SALES, asked="Were sales $20 billion in 2019?") == expected


def test_a_fault_says_what_the_row_has_instead():
    (digit,) = faults("Sales were $16,856.2 million.", [Ground(SALES)], "en")
    assert f'which has "$16,865.2" {SCALE} under "Fiscal 2019"' in digit
    (year,) = faults("Sales were $15,740.4 million in 2019.", [Ground(SALES)], "en")
    assert 'stands under "Fiscal 2018", not 2019; for 2019 the row has "$16,865.2"' in year


def test_an_unnamed_column_may_hold_the_percentages_that_the_scale_excepts():
    row = "Expenses | 2022: 41,095 | Change: 7,985 | 24 | (Millions, except percentages)"
    assert passes("Expenses grew 24%.", row)
    assert not passes("Expenses grew 7,985%.", row)


def test_words_that_every_row_repeats_do_not_decide_a_tables_language():
    row = "Plant and tools | December 31, 2018: 645 | (Dollars in millions, except per share data)"
    rows = [row.replace("Plant and tools", "Cash")] * 5
    ground = Ground.of("\n".join([row, *rows]), 0, len(row), ())
    assert not faults("It had $645 million of plant at December 31, 2018.", [ground], "en")


def test_a_minus_counts_even_where_the_space_before_it_was_lost():
    assert passes("The change was -0.78%.", "Changes were -0.48%, -0.58%, and-0.78% in the groups.")


def test_a_row_without_a_scale_may_take_it_from_another_that_is_cited():
    parent, row = "Cards (millions) | 2022: 133.3", "Own cards | 2022: 76.7"
    assert passes("It had 76.7 million own cards.", parent, row)
    assert not passes("It had 76.7 billion own cards.", parent, row)
    (fault,) = faults("It had 76.7 million own cards.", [Ground(row)], "en")
    assert fault.endswith("nothing that is cited gives its scale")


def test_a_statement_without_a_year_is_about_the_year_that_was_asked():
    asked = "What were net sales in fiscal 2019?"
    assert passes("Net sales were $16,865.2 million.", SALES, asked=asked)
    assert not passes("Net sales were $15,740.4 million.", SALES, asked=asked)


def test_a_figure_without_brackets_is_no_loss_where_losses_have_them():
    assert not passes("It lost $202 million in 2021.", RESULT)
    assert passes("It lost $4,935 million in 2022, after earning $202 million in 2021.", RESULT)


def test_a_figure_over_itself_does_not_turn_a_constant_into_money():
    working = ["16865.2 / 16865.2 * 365 = 365"]
    assert not passes("Net sales were $365 million.", SALES, working=working)


def test_a_currency_that_a_row_is_about_is_not_the_one_that_it_is_in():
    assert passes("It was $138 million.", "Gain on yen debt | 2021: 138 | (in millions)")
    assert not passes("It was $138 million.", "Debt (yen) | 2021: 138 | (in millions)")
