import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.checking.grounds import Ground
from briefwire.checking.statements import faults, leaned_on

PRICES = "One costs $90 per month and one $30 per month. It is 5 km long and has 40 users."
ACCOUNTS = """\
Inventories | 2019: $1,559.3 | 2018: $1,642.2 | (In Millions)
Cost of sales | 2019: 11,108.4 | 2018: 10,304.8 | 2016: 9,100.0 | (In Millions)
Net loss | 2019: (493.5) | (In Millions)"""
TOWN = "Born in 1931, she climbed its 1,063 feet in 1969. Of 1.2 million people, 450 fell ill."
RATES = "The rate went from 9.1% to 5.9%."
AVERAGE = "(1559.3 + 1642.2) / 2 = 1600.75"
DAYS = "365 * 1600.75 / 11108.4 = 52.6"


def check(statement, quote, *working, language="en"):
    return faults(statement, [Ground(quote)], language, working)


@pytest.mark.parametrize(
    ("statement", "quote", "working"),
    [
        ("It is 3 times cheaper.", PRICES, ["90 / 30 = 3"]),
        ("Together they cost $120.", PRICES, ["$90 + $30 = $120"]),
        ("It is 67% cheaper.", PRICES, ["(90 - 30) / 90 * 100 = 66.7"]),
        ("It is 67% cheaper.", PRICES, ["(1 - 30 / 90) × 100 ≈ 67"]),
        ("It costs 33% as much.", PRICES, ["30 / 90 = 0.333 (33.3%)"]),
        ("It costs $1,080 a year.", PRICES, ["90 x 12 = 1,080"]),
        ("It saves $720 a year.", PRICES, ["90 - 30 = 60; 60 * 12 = 720"]),
        ("It is 3.1 miles long.", PRICES, ["5 / 1.609 = 3.1"]),
        ("They averaged $1,600.75 million.", ACCOUNTS, [AVERAGE]),
        (
            "They averaged $1,601 million.",
            ACCOUNTS,
            ["1559.3 + 1642.2 = 3201.5", "3201.5 / 2 = 1601"],
        ),
        ("They lasted 51.2 days.", ACCOUNTS, ["365 * 1559.3 / 11108.4 = 51.2"]),
        ("They lasted 52.6 days.", ACCOUNTS, [AVERAGE, "1,601 ÷ (11,108.4 ÷ 365) ≈ 52.6 days"]),
        (
            "DIO was 51.2.",
            ACCOUNTS,
            ["DIO 2019 = 365 × stock / COGS = 365 × 1559.3 / 11108.4 = 51.2"],
        ),
        ("It is 51.2 days.", ACCOUNTS, ["11108.4 / 1559.3 = 7.124", "365 / 7.124 = 51.2"]),
        (
            "The sum is $12.7 billion.",
            ACCOUNTS,
            ["$1,559.3M (stock) + $11,108.4M (COGS) = $12.67B"],
        ),
        ("They fell $82.9 million, or 5%.", ACCOUNTS, ["(1,559.3 − 1,642.2) / 1,642.2 = −5.0%"]),
        ("It grew 7.8%.", ACCOUNTS, ["11108.4 / 10304.8 - 1 = 0.078 × 100 = 7.8%"]),
        ("The 3-year CAGR was 6.9%.", ACCOUNTS, ["(11108.4 / 9100.0) ** (1 / 3) - 1 = 0.0687"]),
        ("It grew 6.9% a year.", ACCOUNTS, ["CAGR: (11,108.4 / 9,100)^(1/3) − 1 = 6.87%"]),
        ("The ratio is -0.04.", ACCOUNTS, ["(493.5) / 11,108.4 = -0.04"]),
        ("The ratio is 0.14, below 1.", ACCOUNTS, ["D/E 2019 = 1559.3 / 11108.4 = 0.14"]),
        ("It is $30.", PRICES.replace("$30", "$20"), ["A = 90 - 20 = 70", "B = 40", "A - B = 30"]),
        ("She was 38 years old.", TOWN, ["1969 - 1931 = 38"]),
        ("It is 324 metres high.", TOWN, ["1 ft = 0.3048 m", "1,063 ft × 0.3048 m/ft = 324.0 m"]),
        ("It is 324 m high.", TOWN, ["1,063 ft = 324 m"]),
        ("That is 37.5 per 100,000.", TOWN, ["450 / 1,200,000 * 100,000 = 37.5 per 100,000"]),
        ("That is 37.5 per 100,000.", TOWN, ["100000 * 450 / 1.2 million = 37.5"]),
        ("It fell 3.2 percentage points.", RATES, ["9.1% - 5.9% = 3.2%"]),
        ("It fell 320 basis points.", RATES, ["(9.1 - 5.9) * 100 = 320"]),
        ("It fell 320 bps.", RATES, ["5.9 - 9.1 = -3.2 pp = -320 bps"]),
        ("It is 203 °F.", "It is 95 °C.", ["95 × 9/5 + 32 = 203"]),
        ("It took 23 days.", "It ran from 5 May to 28 May.", ["28 - 5 = 23"]),
    ],
)
def test_a_derived_figure_needs_its_working(statement, quote, working):
    assert check(statement, quote, *working) == []
    assert check(statement, quote)


def test_working_may_have_decimal_commas():
    working = "(1.559,3 + 1.642,2) : 2 = 1.600,75"
    assert check("Im Mittel waren es 1.600,75 Mio. $.", ACCOUNTS, working, language="de") == []


@pytest.mark.parametrize(
    ("statement", "quote", "working", "problem"),
    [
        ("It is four times cheaper.", PRICES, "90 / 30 = 4", "comes to 3"),
        ("It is four times cheaper.", PRICES, "90 / 30 = 3", '"four times"'),
        ("It is four times cheaper.", PRICES, "120 / 30 = 4", "uses 120"),
        ("It is 3 times cheaper.", PRICES, "90 / 30 = 90 + 40 = 130", "comes to 3"),
        ("It helped 87%.", PRICES, "87 = 87", "uses 87"),
        ("It has 730 users.", PRICES, "365 * 2 = 730", "uses 365"),
        ("It took 730 days.", "See note 2.", "365 * 2 = 730", "uses 365"),
        ("It has 112 users.", PRICES, "100 + 12 = 112", "uses 100"),
        ("It helped 41%.", PRICES, "40 + 1 = 41", "uses 1"),
        ("It helped 60%.", PRICES, "100 - 40 = 60", "uses 100"),
        ("It helped 40%.", PRICES, "40 * 100 / 100 = 40", '"40%"'),
        ("It has 4,000 users.", PRICES, "40 * 100 = 4000", '"4,000"'),
        ("It has 480 users.", PRICES, "40 * 12 = 480", "uses 12"),
        ("It has 2 users.", PRICES, "30 / 30 + 30 / 30 = 2", "over and over"),
        ("It weighs 120 kg.", PRICES, "90 + 30 = 120", '"120 kg"'),
        ("It has 7 users.", PRICES, "90 / (30 - 30) = 7", "divides by zero"),
        ("It has 7 users.", PRICES, "90 ** 90 ** 90 = 7", "has no value"),
        ("It has 7 users.", PRICES, "len('abcdefg') = 7", "uses 7"),
        ("They averaged $800.375 million.", ACCOUNTS, "(1559.3 + 1642.2) / 4 = 800.375", "uses 4"),
        ("They averaged $1,600.75.", ACCOUNTS, AVERAGE, '"$1,600.75"'),
        ("They came to $779.65 million.", ACCOUNTS, "1559.3 / 2 = 779.65", "uses 2"),
        ("They came to $569,144.5 million.", ACCOUNTS, "365 * 1559.3 = 569144.5", "uses 365"),
        ("They grew 5%.", ACCOUNTS, "1559.3 / 1642.2 - 1 = -5.0%", "wrong sign"),
        ("It is 0.14%.", ACCOUNTS, "1559.3 / 11108.4 = 0.14", '"0.14%"'),
        ("It grew 5.1% a year.", ACCOUNTS, "(11108.4 / 9100)^(1/4) - 1 = 5.1%", "uses 0.25"),
    ],
)
def test_working_cannot_launder_a_figure(statement, quote, working, problem):
    assert any(problem in fault for fault in check(statement, quote, working))


OTHERS = [
    ("They lasted 52.6 days.", [DAYS]),
    ("It is a big firm.", []),
    ("They averaged $1,600.75 million.", [AVERAGE]),
    ("It grew 7.8%.", ["11108.4 / 10304.8 - 1 = 0.078"]),
]


@pytest.mark.parametrize(
    ("text", "working", "leaned"),
    [
        ("They averaged $1.6 billion.", [], [2]),
        ("They lasted 52.6 days.", [DAYS], [2]),
        ("They lasted 53 days, as it grew 7.8%.", [], [2, 0, 3]),
        ("They lasted 52.6 days.", [AVERAGE, DAYS], []),
        ("They were $1,559.3 million in 2019.", [], []),
    ],
)
def test_a_statement_verifies_with_the_working_that_it_leans_on(text, working, leaned):
    assert leaned_on(text, working, OTHERS) == leaned
    assert check(text, ACCOUNTS, *(line for at in leaned for line in OTHERS[at][1]), *working) == []


@given(st.integers(101, 10**7), st.integers(101, 10**7), st.sampled_from("+-−*×"))
def test_only_the_right_result_passes(a, b, sign):
    result = {"+": a + b, "-": a - b, "−": a - b}.get(sign, a * b)
    quote = f"One has {a:,} users and one has {b:,} users."
    assert check(f"It is {result:,}.", quote, f"Sum = {a:,} {sign} {b} = {result}") == []
    assert check("It is so.", quote, f"Sum = {a:,} {sign} {b} = {result + 1}")


TOKENS = "90 30 0 1 2 100 365 1e9 5% 0.5 . , + - * / ^ ** ( ) = ≈ x A : ; | sqrt km million"


@given(st.lists(st.lists(st.sampled_from(TOKENS.split())).map(" ".join), max_size=3))
def test_any_working_gets_an_answer(working):
    assert all(fault.startswith("the ") for fault in check("It is 7%.", PRICES, *working))
    assert leaned_on("It is 7%.", working, [("", working)]) in ([], [0])
