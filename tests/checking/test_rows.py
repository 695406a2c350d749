import pytest

from briefwire.checking.grounds import Ground
from briefwire.checking.statements import faults

SCALE = "(In Millions, Except per Share Data)"
STOCK = f"Inventories | May 26, 2019: 1,559.3 | May 27, 2018: 1,642.2 | {SCALE}"
COST = f"Cost of sales | Fiscal 2019: $11,108.4 | {SCALE}"
EARNINGS = f"Earnings per share – Diluted | Fiscal 2019: $2.90 | {SCALE}"
LOSS = "Other, net | 2019: (59.7) | Change: 12% | (£'000)"


def passes(statement, *rows, working=()):
    return not faults(statement, [Ground(row) for row in rows], "en", working)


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
    ("statement", "working", "expected"),
    [
        ("Inventories averaged $1,600.75 million.", "(1559.3 + 1642.2) / 2 = 1600.75", True),
        ("Inventories averaged $800.375 million.", "(1559.3 + 1642.2) / 4 = 800.375", False),
        ("Half of the inventories is $779.65 million.", "1559.3 / 2 = 779.65", False),
        ("Inventories lasted 51.2 days.", "365 * 1559.3 / 11108.4 = 51.2", True),
        ("Inventories came to $569,144.5 million.", "365 * 1559.3 = 569144.5", False),
    ],
)
def test_an_average_and_the_days_of_a_year_are_constants_only_in_their_roles(
    statement, working, expected
):
    assert passes(statement, STOCK, COST, working=[working]) == expected
