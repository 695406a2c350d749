from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.checking.grounds import Ground
from briefwire.checking.statements import asserts_nothing_new, faults


def check(statement, quote, language="en", working=(), **source):
    return faults(statement, [Ground(quote, **source)], language, working)


@pytest.mark.parametrize(
    ("statement", "quote"),
    [
        ("It has 5 million users.", "It has 5m users."),
        ("It raised $2.5 billion.", "It raised USD 2,500,000,000."),
        ("It has 5 million users.", "It has 5,120,000 users."),
        ("It has about 1,200 users.", "It has 1,234 users."),
        ("It has over 500 users.", "It has 560 users."),
        ("Use fell 34%.", "Use fell by 33.8 per cent."),
        ("It has 25 users.", "It has twenty-five users."),
        ("It has two hundred and six users.", "It has 206 users."),
        ("Half of them left.", "Of them, 50% left."),
        ("Two-thirds of them left.", "Of them, 66% left."),
        ("It costs $5 million at least.", "It costs $5-10 million."),
        ("The dose was 5 mg.", "The dose was 5 to 10 milligrams."),
        ("It weighs 12 kg.", "Model | Weight (kg)\nSmall | 12"),
        ("It costs $20 a month.", "It costs $20/mo."),
        ("It fell 5%.", "The change was −5%."),
        ("It ran until 2020.", "It ran in 2019–20."),
        ("It began in the 1990s.", "It began in 1994."),
        ("It opened on March 5, 2020.", "It opened on 5th March 2020."),
        ("It opened in March 2020.", "Opened: 2020-03-05"),
        ("It closed on 7 March.", "It ran 5-7 March 2020."),
        ("Version 2.4 has it.", "It came with 2.4.1."),
        ("One of the two may help, at first.", "Either may help."),
        ("It is sold in the US.", "It is sold in the United States."),
        ("It pleased the World Health Organization.", "It pleased the WHO."),
        ("It is an Italian firm.", "The firm is from Italy."),
        ("It is made in Zurich.", "It is made in Zürich."),
        ("It is made by Open Kettle.", "It is made by OpenKettle."),
        ("It was led by Okafor.", "Team: Ann OkaforBen Lund"),
        ("Researchers found little.", "We found little."),
        ("It has 3 users.", "It has ３ users."),
        ("Run `make all` from setup.py first.", "In setup.py, run make all."),
        ("Open http://localhost:8080.", "Then open http://localhost:8080/ in a browser."),
        ('He called it "a very poor piece of work".', "It is a very poor piece of work, he said."),
    ],
)
def test_ordinary_rewording_passes(statement, quote):
    assert check(statement, quote) == []


@pytest.mark.parametrize(
    ("statement", "quote", "named"),
    [
        ("Use fell 43%.", "Use fell 34%.", "43%"),
        ("It has 5 billion users.", "It has 5 million users.", "5 billion"),
        ("It has 1,234 users.", "It has 1.234 users.", "1,234"),
        ("It has 200 users.", "It has 1,200 users.", "200"),
        ("It has 500 users.", "It has 540 users.", "500"),
        ("It has over 500 users.", "It has 480 users.", "500"),
        ("It has nearly 500 users.", "It has 520 users.", "500"),
        ("It has seven users.", "It has six users.", "seven"),
        ("Sales doubled.", "Sales rose.", "doubled"),
        ("Two people died.", "People died in a 30 second fire.", "Two"),
        ("Three studies agree.", "It works.", "Three"),
        ("The dose was 5 g.", "The dose was 5 mg.", "5 g"),
        ("It costs €20.", "It costs $20.", "20"),
        ("It costs $20 a year.", "It costs $20 per month.", "20 a year"),
        ("It helped 40%.", "It helped 40 patients, or 10%.", "40%"),
        ("It helped 40 patients.", "It helped 40% of patients.", "40"),
        ("It rose 3 percentage points.", "It rose 3%.", "3 percentage points"),
        ("The change was -5%.", "The change was 5%.", "5%"),
        ("It needs version 3.1.", "It needs version 3.11.", "3.1"),
        ("It needs 2.4.2.", "It needs 2.4.1.", "2.4.2"),
        ("It began in about 2020.", "It began in 2019.", "2020"),
        ("It has 102 cells.", "It has 10² cells.", "102"),
        ("It opened on 5 April 2020.", "It opened on 5 March 2020, and shut in April.", "5 April"),
        ("It opened in March 2021.", "It opened in March 2020, and shut in 2021.", "March 2021"),
        ("It had 5 owners.", "It opened on 5 March 2020.", "5"),
        ("It is made by Globex.", "It is made by Acme.", "Globex"),
        ("Globex said that it works.", "Acme said that it works.", "Globex"),
        ("It is sold in Austria.", "It is sold in Australia.", "Austria"),
        ("It runs on the H200.", "It runs 200 hours on the H100.", "H200"),
        ("See https://made.example/up.", "It works.", "https://made.example/up"),
        ("See acme.com for it.", "See notacme.com or acme.com.au for it.", "acme.com"),
        ("See [this](javascript:x).", "See this.", "](javascript"),
        ("It works <b>well</b>.", "It works well.", "<b>"),
        ("Run `make clean` first.", "Run make all first.", "make clean"),
        ('He called it "the best thing ever made".', "He liked it.", "the best thing"),
    ],
)
def test_what_the_quote_lacks_is_named(statement, quote, named):
    assert any(named in fault for fault in check(statement, quote))


@pytest.mark.parametrize(
    ("language", "good", "bad", "quote"),
    [
        ("de", "Es sind 1.234,5 Tonnen.", "Es sind 1.243,5 Tonnen.", "It is 1,234.5 tonnes."),
        ("de", "Es sind drei Mio. Nutzer.", "Es sind vier Mio. Nutzer.", "It has 3m users."),
        ("de-AT", "Seit 5. März 2020.", "Seit 5. Mai 2020.", "Since March 5, 2020."),
        ("zh", "它有500万用户。", "它有500亿用户。", "It has 5 million users."),
        ("zh", "增长了百分之二十五。", "增长了百分之三十五。", "It grew 25%."),
        ("vi", "Có 5 triệu người ở Luân Đôn.", "Có 5 tỷ người.", "London has 5 million."),
        ("pl", "Ten sklep działa od 5 marca 2020.", "Od 6 marca 2020.", "Since 5 March 2020."),
        ("en", "In Munich it lasts 5 years.", "It lasts 6 years.", "In München hält es 5 Jahre."),
        ("en", "It opened on 5 March 2020.", "It opened in May 2020.", "于2020年3月5日开业。"),
    ],
)
def test_figures_are_checked_across_languages_and_names_left_to_the_judge(
    language, good, bad, quote
):
    assert check(good, quote, language) == []
    assert check(bad, quote, language)


def test_the_title_site_and_date_of_the_source_count():
    statement, quote = "In May 2024, Acme cut the price of the Rocket.", "We cut the price."
    source = {
        "title": "Rocket news",
        "url": "https://acmecorp.example/x",
        "published": date(2024, 5, 2),
    }
    assert check(statement, quote, **source) == []
    assert len(check(statement, quote)) == 3


def test_context_counts_but_the_far_page_and_halved_numbers_do_not():
    text = "It had 77 users. " + "1,234,567 " * 40 + "The trial had 90 mice. Most lived."
    for shift in range(10):
        page = text.replace("The trial", "x" * shift + " The trial")
        ground = Ground.around(page, len(page) - 11, len(page), title="", url="", published=None)
        assert faults("Most of 90 mice lived.", [ground], "en") == []
        assert ground.values == {90, 1234567}


PRICES = "One costs $90 per month and one $30 per month. It is 5 km long and has 40 users."


@pytest.mark.parametrize(
    ("statement", "working"),
    [
        ("It is three times cheaper.", ["90 / 30 = 3"]),
        ("Together they cost $120.", ["$90 + $30 = $120"]),
        ("It is 67% cheaper.", ["(90 - 30) / 90 * 100 = 66.7"]),
        ("It is 67% cheaper.", ["(1 - 30 / 90) × 100 ≈ 67"]),
        ("It costs 33% as much.", ["30 / 90 = 0.333"]),
        ("It costs $1,080 a year.", ["90 * 12 = 1,080"]),
        ("It saves $720 a year.", ["90 - 30 = 60", "60 * 12 = 720"]),
        ("It is 3.1 miles long.", ["5 / 1.609 = 3.1"]),
    ],
)
def test_a_derived_figure_needs_its_working(statement, working):
    assert check(statement, PRICES, working=working) == []
    assert check(statement, PRICES)


@pytest.mark.parametrize(
    ("statement", "working", "problem"),
    [
        ("It is four times cheaper.", "90 / 30 = 4", "comes to 3"),
        ("It is four times cheaper.", "90 / 30 = 3", '"four times"'),
        ("It is four times cheaper.", "120 / 30 = 4", "uses 120"),
        ("It helped 87%.", "87 = 87", "not an equation"),
        ("It helped 41%.", "40 + 1 = 41", "uses 1"),
        ("It helped 60%.", "100 - 40 = 60", "uses 100"),
        ("It helped 40%.", "40 * 100 / 100 = 40", "uses 100"),
        ("It has 480 users.", "40 * 12 = 480", "uses 12"),
        ("It has 2 users.", "30 / 30 + 30 / 30 = 2", "over and over"),
        ("It weighs 120 kg.", "90 + 30 = 120", '"120 kg"'),
        ("It has 7 users.", "90 / (30 - 30) = 7", "divides by zero"),
        ("It has 7 users.", "90 ** 90 ** 90 = 7", "not an equation"),
        ("It has 7 users.", "len('abcdefg') = 7", "not an equation"),
    ],
)
def test_working_cannot_launder_a_figure(statement, working, problem):
    assert any(problem in fault for fault in check(statement, PRICES, working=[working]))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("What Does It Cost?", True),
        ("Prices of Node.js hosts in 2024", True),
        ("Prices in 2025", False),
        ("Why did nine in ten leave?", False),
        ("See made-up.example", False),
        ("See https://hosts.example", False),
    ],
)
def test_a_label_adds_no_figure_or_link(text, plain):
    assert (
        asserts_nothing_new(text, iter(["Node.js hosts, 2024", "https://hosts.example"])) is plain
    )


PIECES = "1 20 2020 0 , . - / % $ ½ ² ٣ 万 五 十 月 ſix twıce"
PIECES += " two a half million May of per kg İ ( ) = * `"
SOUP = st.lists(st.sampled_from([*PIECES.split(), " ", " "])).map("".join) | st.text()


@given(SOUP, SOUP, SOUP, st.sampled_from(["en", "de", "zh"]))
def test_any_text_gets_an_answer(statement, quote, working, language):
    found = check(statement, quote, language, [working])
    assert found == check(statement, quote, language, [working])
    assert all(fault.startswith("the ") for fault in found)


@pytest.mark.parametrize("text", ["twıce", "a" + " hundred" * 400, "9" * 400, "`" * 900])
def test_odd_text_supports_itself(text):
    assert check(f"It is {text}.", f"It is {text}.") == []


@given(st.integers(0, 10**12), st.integers(1, 10**6))
def test_a_count_matches_itself_and_no_other(count, more):
    quote = f"It has {count:,} users."
    assert check(f"It has {count} users.", quote) == []
    assert check(f"It has {count + more:,} users.", quote)
