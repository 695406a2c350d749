import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.support.briefings import refreshed
from benchmarks.support.extreme_briefings import saturated, saturated_quotes
from briefwire.export.changes import difference
from briefwire.export.excerpts import CONTEXT_CHARACTERS, context, headline
from briefwire.export.links import passage_link, site, web_link
from briefwire.export.markdown import render_markdown
from briefwire.export.markdown_syntax import code, escape, link
from briefwire.schemas.briefing import Change
from briefwire.text.characters import one_line, printable
from tests.support.rendered import from_html, from_markdown, links, parsed, words

SYNTAX = [
    *"\\`*_[]()<>|~&#!$-+=:.\"' \t\n\r\x00\u202e\u2028aβ語",
    *["<script>", "</script>", "<!--", "](", "\\|", "![x](y)", "[^1]", "[^1]: ", "```", "    "],
    *["&amp;", "&#60;", "1. ", "1)", "---", "javascript:", "https://a.example", "www.a.example"],
]
hostile = st.lists(st.sampled_from(SYNTAX) | st.characters(codec="utf-8"), max_size=8).map("".join)
visible = hostile.filter(one_line)
# Spaces, digits and length rightly change how a row is cut, marked and set.
IN_A_CELL = [part for part in SYNTAX if re.fullmatch(r"[!-/:-~]{1,4}", part)]
EVERYTHING = "<b>a</b> \\| | ](x) `c` *d* [e][f] &lt; https://a.example !"


def shape(page):
    return [(element.tag, sorted(element.attrib)) for element in page.iter()]


@pytest.mark.parametrize("read", [from_html, from_markdown])
@settings(max_examples=25)
@given(text=visible)
@example(text=EVERYTHING)
def test_no_text_in_any_field_changes_the_document_s_structure(read, text):
    page = read(saturated(text, url="https://a.example/"))
    assert shape(page) == shape(read(saturated("plain", url="https://a.example/")))
    assert words(page.find(".//h1")) == one_line(text)
    assert all(href.startswith("https://a.example/") for href in links(page))


@pytest.mark.parametrize("read", [from_html, from_markdown])
@settings(max_examples=25)
@given(text=st.lists(st.sampled_from(IN_A_CELL), min_size=1, max_size=3).map("".join))
@example(text="<b>a</b>")
@example(text="\\|](x)`*")
@example(text="(a)")
def test_no_text_in_an_answer_or_a_quoted_row_changes_the_structure(read, text):
    assert shape(read(saturated_quotes(text))) == shape(read(saturated_quotes("plain")))


@settings(max_examples=300)
@given(visible)
@example(EVERYTHING)
def test_escaped_text_reads_back_the_same_wherever_it_stands(text):
    for place in ("{}", "# {}", "- {}", "> {}", "| {} |\n| - |", "**{}**"):
        page = parsed(place.format(escape(text)))
        assert words(page) == one_line(text)
        assert shape(page) == shape(parsed(place.format("plain")))


@given(visible)
def test_text_cannot_make_a_footnote_or_a_bare_link(text):
    assert not re.search(r"(?<!\\)(\[\^|://)|www\.", escape(text))


@given(hostile)
def test_code_cannot_close_its_fence(text):
    page = parsed(code(text) + "\n\nafter")
    assert [element.tag for element in page] == ["pre", "p"]
    assert words(page[0]) == one_line(text)


@given(hostile)
def test_an_address_cannot_leave_its_link(tail):
    address = web_link(f"https://a.example/{tail}")
    page = parsed(f"| {link('title', address)} |\n| - |")
    assert words(page) == "title"
    assert [href[:18] for href in links(page)] == ["https://a.example/"]


@pytest.mark.parametrize(
    "url",
    [
        "javascript:alert(1)",
        " JavaScript://a.example/%0aalert(1)",
        "data:text/html,x",
        "file:///a",
        "//a.example",
        "https:",
        "https://[",
        "document:https://a.example",
        "",
    ],
)
def test_only_web_addresses_become_links(url):
    assert links(from_html(saturated("x", url=url))) == []
    assert "](" not in render_markdown(saturated("x", url=url))


def test_the_site_shown_is_the_one_that_the_link_opens():
    assert site("https://bank.example@other.example/") == "other.example"
    assert site("https://www.bаnk.example/") == "xn--bnk-6cd.example"


@pytest.mark.parametrize(
    ("url", "passage", "fragment"),
    [
        ("https://a.example/", "Well-kept, A&B", "#:~:text=Well%2Dkept%2C%20A%26B"),
        ("https://a.example/#top:~:text=old", "New", "#top:~:text=New"),
        (
            "https://a.example/",
            "a b c d e f g h i j k",
            "#:~:text=a%20b%20c%20d%20e,g%20h%20i%20j%20k",
        ),
        ("https://a.example/", "- Pro | 9\n- Max | 12", "#:~:text=Pro,12"),
    ],
)
def test_a_passage_link_names_words_that_the_page_has(url, passage, fragment):
    assert passage_link(url, passage) == f"https://a.example/{fragment}"


@given(st.text("ab \n", max_size=500), st.text("ab \n", max_size=500))
def test_context_is_a_little_of_what_adjoins_the_quote(head, tail):
    before, after = context(f"{head}QUOTE{tail}", len(head), len(head) + 5)
    assert head.endswith(before.removeprefix("…"))
    assert tail.startswith(after.removesuffix("…"))
    assert max(len(before), len(after)) <= CONTEXT_CHARACTERS + 1


@given(hostile, hostile)
def test_a_difference_keeps_both_quotes_whole(before, after):
    sides = ["".join(run.text for run in runs) for runs in difference(before, after, 0)]
    assert sides == [one_line(before), one_line(after)]


def test_a_difference_is_marked_in_a_script_without_spaces():
    change = Change(kind="changed", source="lab", before="价格是90元。", after="价格是$75元。")
    page = from_markdown(refreshed(changes=[change]))
    assert {"90", "$75"} <= set(map(words, page.xpath("//strong")))
    assert "价格是90元。" in words(page)


def test_text_cannot_reverse_itself_or_hold_terminal_controls():
    assert printable("a\u202eb\x1b[2Jc\ud800") == "ab[2Jc\ufffd"


ASKED = "What did the Norvik ferries earn in their first year?"


@pytest.mark.parametrize(
    ("topic", "title"),
    [
        ("Is it safe?\nIs it cheap?", "Is it safe? Is it cheap?"),
        ("Compare the U.S. and Peru. " * 9, "Compare the U.S. and Peru."),
        ("寒冷地区最值得买的家用电池是哪一款？" * 20, "寒冷地区最值得买的家用电池是哪一款？"),
        ("x" * 10_000, "x" * 160 + "…"),
        (f"{'Be exact. ' * 20}{ASKED} Why?", ASKED),
    ],
    ids=["short", "sentences", "unspaced", "endless", "question"],
)
def test_a_long_topic_gives_its_opening_as_the_title_and_is_kept_whole(topic, title):
    assert headline(topic) == title
    for read in (from_html, from_markdown):
        assert one_line(topic) in words(read(refreshed(topic=topic)))
