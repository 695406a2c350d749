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
        ("It collapsed by 5%.", "The change was −5%."),
        ("The change was -5%.", "It fell by 5%."),
        ("Up to 5% left.", "Of them, 3 -5% left."),
        ("It grew in FY2019.", "It grew in fiscal 2019."),
        ("It grew in fiscal 2019.", "It grew in FY19."),
        ("It grew in Q4 FY19.", "It grew in the fourth quarter of 2019."),
        ("Its FY2020 days of stock rose.", "They rose in 2020."),
        ("It had 5 on June 30, 2021.", "At June 30, 2022 and 2021 it had 6 and 5."),
        ("It rose 50 basis points.", "It rose 0.5 percentage points."),
        ("It paid $0.44.", "It paid 44 cents."),
        ("It costs ¥500.", "It costs 500 yuan."),
        ("It draws 5 megawatts.", "It draws 5 MW."),
        ("It is below 10%.", "It is 4.2%."),
        ("Its EBITDA, ROA and COGS rose.", "All rose."),
        ("Its Return on Assets (ROA) rose.", "It rose."),
        ("The claim is half true: she won twice.", "She won in 1990 and 1994."),
        ("Two studies say that sales doubled in three years.", "Sales went from 4 to 8."),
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
        ("It has seventy users.", "It has sixty users.", "seventy"),
        ("It has two million users.", "It has three million users.", "two million"),
        ("It lasts five years.", "It lasts 6 years.", "five years"),
        ("2 people died.", "People died in a 30 second fire.", "2"),
        ("It costs 500 yuan.", "It costs 500 yen.", "500 yuan"),
        ("It draws 5 MW.", "It draws 5 mW.", "5 MW"),
        ("It holds 5 MB.", "It holds 5 Mb.", "5 MB"),
        ("It rose 50 basis points.", "It rose 50%.", "50 basis points"),
        ("It has 10,000 staff.", "See the 10-K.", "10,000"),
        ("The change was 5%.", "The change was -5%.", "wrong sign"),
        ("Sales rose 5%, and costs fell.", "Sales: -5%.", "wrong sign"),
        ("It was 5 °C.", "It was −5 °C.", "wrong sign"),
        ("Net income was $43 million.", "Net income was $(43) million.", "wrong sign"),
        ("Its DOI is 10.1000/abc.", "See 10.1000/xyz.", "10.1000/abc"),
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
        ("de", "Es kostet 2,5 Mio. US-Dollar.", "Es kostet 2,5 Mio. €.", "It costs $2.5m."),
        ("de", "Der Umsatz sank um 5,1 %.", "Der Umsatz stieg um 5,1 %.", "Sales: -5.1%."),
        ("fr", "Soit 5 millions de dollars.", "Soit 5 millions d'euros.", "It is $5 million."),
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


def test_only_what_the_reader_is_shown_counts():
    page = "Trial of 2021\nAnother had 77 mice, doi 10.1000/abc.\nMost of 90 mice lived."
    grounds = [Ground.of(page, page.index("Most"), len(page), [(0, 13)])]
    assert faults("In 2021, most of 90 mice lived.", grounds, "en") == []
    assert faults("Most of 77 mice lived.", grounds, "en")
    assert faults("Most lived (10.1000/abc).", grounds, "en")


def test_the_first_edition_reads_the_neighbourhood_but_no_halved_number():
    text = "It had 77 users. " + "1,234,567 " * 40 + "The trial had 90 mice. Most lived."
    for shift in range(10):
        page = text.replace("The trial", "x" * shift + " The trial")
        ground = Ground.around(page, len(page) - 11, len(page), title="", url="", published=None)
        assert faults("Most of 90 mice lived.", [ground], "en") == []
        assert ground.values == {90, 1234567}


@pytest.mark.parametrize(
    "source",
    [
        {"title": "BLUEMILLS_2019_10K.pdf"},
        {"title": "Annual report", "url": "document:BLUEMILLS_2019_10K.pdf"},
    ],
)
def test_a_files_name_grounds_its_words(source):
    assert check("In its 2019 10-K, Blue Mills says that sales rose.", "They rose.", **source) == []
    assert check("It is what Red Mills says.", "They rose.", **source)
    assert check("It has 10,000 staff.", "They rose.", **source)


def test_the_questions_names_dates_and_figures_are_given():
    statement, grounds = "By 5 May 2020, the Rocket had not sold 300.", [Ground("It sold 200.")]
    assert len(faults(statement, grounds, "en")) == 3
    assert faults(statement, grounds, "en", asked="Had the Rocket sold 300 by 5 May 2020?") == []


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
PIECES += " two a half million May of per kg İ ( ) = * ` ^ | : FY"
SOUP = st.lists(st.sampled_from([*PIECES.split(), " ", " "])).map("".join) | st.text()


@given(SOUP, SOUP, SOUP, st.sampled_from(["en", "de", "zh"]))
def test_any_text_gets_an_answer(statement, quote, working, language):
    found = faults(statement, [Ground(quote)], language, [working], asked=working, label=working)
    assert all(fault.startswith("the ") for fault in found)


@pytest.mark.parametrize("text", ["twıce", "a" + " hundred" * 400, "9" * 400, "`" * 900])
def test_odd_text_supports_itself(text):
    assert check(f"It is {text}.", f"It is {text}.") == []


@given(st.integers(0, 10**12), st.integers(1, 10**6))
def test_a_count_matches_itself_and_no_other(count, more):
    quote = f"It has {count:,} users."
    assert check(f"It has {count} users.", quote) == []
    assert check(f"It has {count + more:,} users.", quote)
