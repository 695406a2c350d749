"""A quote with its context, and a quoted row as a table."""

from textwrap import dedent

import pytest

from benchmarks.support import answered_briefings as answered
from benchmarks.support.answered_briefings import SALES, SCALE
from benchmarks.support.briefings import LEAD_IN, LEAD_OUT, Draft
from briefwire.export.markdown import render_markdown
from briefwire.schemas import briefing as b
from tests.support.rendered import from_html, parsed, words


def citing(*lines, text="It is so.", part=None, working=()):
    draft = Draft()
    said = draft.say(text, draft.cite_under("lab", *lines, part=part), working=working)
    return draft.briefing({"T": [b.Paragraph(statements=[said])]}, edition=2)


def passage(briefing):
    return from_html(briefing).find_class("passage")[0]


def cells(element):
    return [list(map(words, row)) for row in element.xpath(".//tr")]


@pytest.mark.parametrize("sample", answered.SAMPLES)
def test_no_neighbouring_text_is_passed_on(read, sample):
    text = words(read(sample()))
    assert LEAD_IN[-30:] not in text and LEAD_OUT[:30] not in text


def test_headings_are_a_trail_and_other_context_leads_into_the_quote():
    briefing = citing("ACME, INC.", "What does it cost?", "Each plan has:", "A year of support.")
    shown = [(part.get("class", part.tag), words(part)) for part in passage(briefing)[1:4]]
    assert shown == [
        ("trail", "ACME, INC. › What does it cost?"),
        ("lead", "Each plan has:"),
        ("blockquote", "A year of support."),
    ]
    footnote = "[^1]: *ACME, INC. › What does it cost?* — Each plan has: “A year of support.” — "
    assert footnote in render_markdown(briefing)


def test_a_row_is_a_table_with_its_scale_said_once():
    briefing = citing(*answered.EARNINGS, SALES, text="Sales were $15,740.4 million.")
    head = [f"Fiscal Year {year}" for year in (2025, 2024, 2023)]
    row = ["Net sales", "$16,865.2", "$15,740.4", "$15,619.8"]
    assert cells(passage(briefing)) == [["", *head], row]
    assert words(passage(briefing)).count(SCALE) == 1
    footnote = parsed(dedent(render_markdown(briefing).partition("[^1]: ")[2].partition("\n")[2]))
    assert cells(footnote) == [[SCALE, *head], row]
    assert list(map(words, footnote.xpath("//strong"))) == ["$15,740.4"]


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("Less: tax | 2025: (4,935)", [["", "2025"], ["Less: tax", "(4,935)"]]),
        ("2025: 12 | 2024: 9", [["2025", "2024"], ["12", "9"]]),
        ("Tax | 12 | (9)", [["Tax", "12", "(9)"]]),
        ("Bus | Leaves: 9:30 | Note: a: b", [["", "Leaves", "Note"], ["Bus", "9:30", "a: b"]]),
        ("A | Fee: 1\nB | Fee: 2", [["", "Fee"], ["A", "1"], ["B", "2"]]),
        ("A | X: 1\nB | Y: 2", [["", "X"], ["A", "1"], ["", "Y"], ["B", "2"]]),
        (
            "A | V: 1 | W: 2 | X: 3 | Y: 4 | Z: 5",
            [["A"], *map(list, ["V1", "W2", "X3", "Y4", "Z5"])],
        ),
        ("Pricing | Acme", []),
        ("Prices\nA | Fee: 1", []),
    ],
)
def test_cells_stand_only_under_the_columns_that_the_source_gives(quote, expected):
    shown = passage(citing(quote))
    assert cells(shown) == expected
    assert expected or words(shown.find("blockquote")) == " ".join(quote.split())


@pytest.mark.parametrize("part", ["$15,740.4", "Fiscal Year 2024: $15,740.4"])
def test_a_quoted_cell_brings_its_label_column_and_scale_and_no_other_cell(part):
    shown = passage(citing(SALES, part=part))
    assert cells(shown) == [["", "Fiscal Year 2024"], ["Net sales", "$15,740.4"]]
    assert (words(shown.find(".//mark")), shown.findtext(".//caption")) == ("$15,740.4", SCALE)


def test_part_of_a_cell_and_a_shells_pipe_are_no_tables():
    assert (
        cells(passage(citing("Pro | Terms: It is cheap. It is slow.", part="It is cheap."))) == []
    )
    draft, command = Draft(), "cat log | grep 'level: 3'"
    said = draft.say(command, draft.cite_under("lab", command), check="quoted")
    blocks = [b.Excerpt(kind="code", statement=said)]
    assert words(passage(draft.briefing({"T": blocks}, edition=2)).find("blockquote")) == command


@pytest.mark.parametrize(
    ("row", "text", "marked"),
    [
        (SALES, "Sales were $16.9 billion.", ["Fiscal Year 2025"]),
        (SALES, "Der Umsatz lag bei 15.740,4 Mio. $.", ["Fiscal Year 2024"]),
        (SALES, "Il atteint 15 619,8 millions.", ["Fiscal Year 2023"]),
        (SALES, "Sales grew in 2025, for the 2nd year.", []),
        ("Fee | 2025: 30.0 | 2024: 30.0", "It was 30 in FY2024.", ["2024"]),
        ("Fee | 2025: 7 | 2024: 2,025", "It was 7 in 2025.", ["2025"]),
        ("Fee | 2025: 12.4 | 2024: 12", "It was 12.", ["2024"]),
        ("Pro | Seat: Oslo | Owner: Slo", "It is based in Oslo.", ["Seat"]),
    ],
)
def test_the_cells_that_a_statement_uses_are_marked(row, text, marked):
    shown = passage(citing(row, text=text))
    columns = zip(shown.xpath(".//thead//th"), shown.xpath(".//tbody//td"), strict=True)
    assert [words(name) for name, cell in columns if cell.find("mark") is not None] == marked
