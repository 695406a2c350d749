import textwrap
import unicodedata
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.documents.markdown import markdown_to_page
from briefwire.documents.text import segments_of
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page
from tests.support.files import PARAGRAPHS, html
from tests.support.reading import lines, parse

GERMAN = "Größere Häuser benötigen mehr Strom für die Wärmepumpe."


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((e, GERMAN) for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        ("cp1252", GERMAN),
        ("mac_roman", GERMAN),
        ("cp1252", "It’s a “fair” price – £30 at 25°C."),
        ("cp1252", "Les élèves de São Paulo ont reçu une leçon."),
        ("cp1250", "Zażółć gęślą jaźń. Pompy ciepła obniżają koszty ogrzewania w średnim domu."),
        ("cp1251", "Тепловые насосы снижают расходы на отопление на треть."),
        ("gbk", "热泵可以将取暖费用降低三分之一。这项研究在北京进行。"),
        ("cp932", "ヒートポンプは暖房費を三分の一削減します。"),
        ("euc_kr", "히트펌프는 난방비를 삼분의 일로 줄입니다. 이 연구는 서울에서 진행되었습니다."),
    ],
)
def test_common_encodings_are_read(encoding, text):
    assert parse(text.encode(encoding)).text == text


def test_a_declared_encoding_is_used_unless_the_bytes_are_utf8():
    declared = "text/plain; charset=iso-8859-9"
    assert parse("ısı".encode("iso-8859-9"), content_type=declared).text == "ısı"
    assert parse("ısı".encode(), content_type=declared).text == "ısı"


@pytest.mark.parametrize("charset", ["nonsense", "hex", "utf-16", "idna"])
def test_a_useless_declaration_is_ignored(charset):
    assert parse(GERMAN.encode("cp1252"), content_type=f"text/x; charset={charset}").text == GERMAN


def test_one_damaged_byte_does_not_spoil_what_is_declared_as_utf8():
    data = f"{GERMAN} {GERMAN}".encode() + b"\xff"
    assert parse(data, content_type="text/plain; charset=UTF-8").text.startswith(GERMAN)


@pytest.mark.parametrize("content_type", ["", "text/plain; charset=ISO-2022-JP"])
def test_iso_2022_jp_is_read(content_type):
    text = "ヒートポンプは暖房費を三分の一削減します。"
    assert parse(text.encode("iso2022_jp"), content_type=content_type).text == text


def test_latin1_is_read_as_browsers_read_it():
    assert parse(b"It\x92s \xa330", content_type="text/x; charset=latin1").text == "It’s £30"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("name", ["a.txt", "A.MD"])
@given(width=st.integers(30, 120))
def test_hard_wrapped_paragraphs_are_rejoined(name, ending, width):
    text = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert lines(text.replace("\n", ending), name) == list(PARAGRAPHS)


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_chinese_is_rejoined_without_spaces_and_korean_with_them(name):
    chinese = "热泵可以将取暖费用降低三分之一，这项研究在北京的七百个家庭中进行" * 3 + "。"
    korean = " ".join(["히트펌프는 난방비를 삼분의 일로 줄이며 연구는 서울에서 진행되고"] * 3) + "."
    assert lines(textwrap.fill(chinese, 30), name) == [chinese]
    assert lines(textwrap.fill(korean, 30), name) == [korean]


def test_lines_that_the_writer_ended_stay_apart():
    kept = ["Findings", *PARAGRAPHS, "- cheaper to run", "- quieter", "Ann Lee", "Leeds"]
    assert lines("\n".join(kept)) == kept


def test_a_section_number_starts_a_line_but_a_figure_does_not():
    wrapped = [
        "The pumps that were installed last year draw no more than",
        "3.5 GW between them, even on the coldest evening in winter.",
    ]
    assert lines("\n".join([*wrapped, "2.1 Costs"])) == [" ".join(wrapped), "2.1 Costs"]


def test_headings_and_items_stay_apart_from_wrapped_text():
    item = textwrap.fill(f"- {PARAGRAPHS[1]}", 60, subsequent_indent="  ")
    text = f"Findings\n========\n{textwrap.fill(PARAGRAPHS[0], 60)}\n{item}"
    assert lines(text) == ["Findings", PARAGRAPHS[0], f"- {PARAGRAPHS[1]}"]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_fenced_code_keeps_its_lines(name):
    assert lines("Run:\n```py\nif a < b:\n\tgo()\n```\nDone.", name) == [
        *("Run:", "if a < b:", "    go()", "Done.")
    ]


def test_markdown_loses_its_marks():
    page = markdown_to_page(
        "# The *pump*\n\n![badge](b.svg) See [the guide](http://x.test) and `List<T>`.\n\n"
        "> Use <script> with Map<Key>.\n\n- one\n  - two\n\n<div><b>Raw</b><br>block</div>\n"
    )
    assert page.title == "The pump"
    assert page.text.split("\n") == [
        *("The pump", "See the guide and List<T>.", "Use <script> with Map<Key>."),
        *("one", "two", "Raw", "block"),
    ]


def test_markdown_front_matter_is_metadata():
    page = markdown_to_page('---\ntitle: "A: B"\nauthor: Ann Lee\ndate: 2024-03-05\n---\nText.')
    assert (page.text, page.title, page.author) == ("Text.", "A: B", "Ann Lee")
    assert page.published == date(2024, 3, 5)


def test_a_later_heading_is_no_title():
    assert markdown_to_page("Intro.\n\n# Costs\n").title == ""


ROWS = ["Model: A, small | Price: 12.5", "Model: B | Price: 30"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.md", "| Model | Price |\n|---|--:|\n| A, small | 12.5 |\n| B | 30 |"),
        ("t.csv", 'Model,Price\n"A, small",12.5\nB,30\n'),
        ("t.CSV", "Model;Price\r\nA, small;12.5\r\n;\r\n\r\nB;30"),
        ("t.csv", 'Model, Price,\n"A,\nsmall", 12.5,\nB, 30,\n'),
        ("t.csv", "sep=|\nModel|Price\nA, small|12.5\nB|30"),
        ("t.tsv", "Model\tPrice\nA, small\t12.5\nB\t30"),
    ],
)
def test_each_table_row_carries_its_header(name, text):
    assert lines(text, name) == ROWS


def test_a_title_above_a_csv_header_is_not_the_header():
    assert lines('Prices,\n\nModel,Price\n"A, small",12.5\nB,30', "t.csv") == ["Prices", *ROWS]


def test_a_csv_row_of_figures_is_not_a_header_but_a_row_of_years_is():
    assert lines("A;12,5\nB;30", "t.csv") == ["A | 12,5", "B | 30"]
    assert lines(",2023,2024\nSales,1,2", "t.csv") == ["Sales | 2023: 1 | 2024: 2"]


def test_markdown_keeps_numbers_and_boxes_and_loses_what_is_struck():
    text = "3. It costs ~~$90~~ $70.\n4. Next\n\n- [x] Insured\n- [ ] Flooded"
    assert lines(text, "a.md") == ["3. It costs $70.", "4. Next", "☒ Insured", "☐ Flooded"]


def test_a_short_markdown_footnote_is_kept():
    assert lines("Sales rose.[^1]\n\n[^1]: Unaudited.", "a.md") == [
        "Sales rose.[1]",
        "[1] Unaudited.",
    ]


def test_columns_in_plain_text_are_a_table_only_where_rows_are_full():
    text = (
        "Fund     Income   Debt\nRoof     12 500   300\nHall     4 200    90\nOrgan             75"
    )
    assert lines(text) == [
        "Fund: Roof | Income: 12 500 | Debt: 300",
        "Fund: Hall | Income: 4 200 | Debt: 90",
        "Organ | 75",
    ]


def test_a_page_without_segments_gets_them_from_its_lines():
    page = Page(text="Costs\nThey fell.\n- by half\nA | 1\nReferences\nLee, A. Pumps. 2019.")
    assert [segment.kind for segment in segments_of(page)] == [
        *("heading", "paragraph", "item", "table", "heading", "reference")
    ]


def test_terminal_colours_leave_nothing_behind():
    assert lines("All \x1b[1;32mpassed\x1b[0m.") == ["All passed."]


def test_content_decides_the_type():
    assert lines(html(), "notes.txt") == list(PARAGRAPHS)
    assert lines("1 < 2, plainly.", "page.html") == ["1 < 2, plainly."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "no text"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "corrupt"),
        (bytes(range(256)), "not a document"),
        (bytes(500), "not a document"),
    ],
)
def test_what_is_not_text_is_refused_with_the_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data, "a.txt")


PIECES = st.sampled_from([*'\n\r\t\x00\x0c\x85\u2028\u202e\ufffe,"|-#', "```", "<pre>", "&#1;"])
MESSY = st.lists(PIECES | st.text(st.characters(), max_size=30)).map("".join)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.html"])
@given(text=MESSY)
def test_any_text_gives_clean_lines(name, text):
    page = parse(f"<b>{'Words ' * 200}</b>\n{text}".encode(errors="surrogatepass"), name)
    assert "\n".join(page.text[s.start : s.end] for s in page.segments) == page.text
    for line in page.text.split("\n"):
        assert line and line == line.rstrip()
        assert not {unicodedata.category(c) for c in line} & {"Cc", "Cs", "Zl", "Zp"}


@given(st.lists(st.text("abcXY.,1 ", max_size=70)))
def test_rejoining_loses_no_word(given_lines):
    text = "\n".join(["Start", *given_lines])
    assert parse(text).text.split() == text.split()
