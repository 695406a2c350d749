"""What a reader is told. Most of it must hold in both formats."""

from datetime import date
from string import Formatter
from typing import get_args

import pytest

from benchmarks.support import briefings
from benchmarks.support.briefings import Draft, refreshed, sample
from briefwire.errors import BriefwireError
from briefwire.export.labels import catalogue
from briefwire.export.markdown import render_markdown
from briefwire.schemas import briefing as b
from tests.support.rendered import from_html, from_markdown, links, words


def missing(page, expected):
    text = words(page)
    return [phrase for phrase in expected if phrase not in text]


@pytest.mark.parametrize("category", briefings.LAYOUTS)
def test_every_layout_shows_its_statements_with_their_quotes(read, category):
    briefing = sample(category)
    ids = {s for part in briefing.sections for block in part.blocks for s in b.statement_ids(block)}
    shown = [statement for statement in briefing.statements if statement.id in ids]
    quotes = [e.quote for e in briefing.evidence if any(e.id in s.evidence for s in shown)]
    texts = [" ".join(text.split()) for text in [*quotes, *(s.text for s in shown)]]
    assert missing(read(briefing), texts) == []


def test_a_briefing_tells_all_that_it_holds(read):
    told = """Focus; Sources from the last 90 days; 9,000 − 6,000 = 3,000; unknown; Mixed; 5%;
    they disagree on one point; Two carry no date; High credibility; A discussion among anonymous;
    17 Feb 2026; undated; ▲ 412 · 230 comments; ★ 3,204; $1.2M vol · 62%; 1.3M views; A paywall.;
    p. 3; 12:40; The last round added nothing new.; home battery cold test; 9 results; HTTP 502;
    Three sources; Still open; Shortlisted; Rewritten; Dropped; 68,650; $0.08; acme/grand;
    Ageing rests on no source.; --depth deep"""
    assert missing(read(refreshed()), [phrase.strip() for phrase in told.split(";")]) == []


def test_undated_is_said_only_under_a_recency_window(read):
    assert "undated" not in words(read(sample()))


def test_an_unknown_cost_is_not_shown_as_nothing():
    assert "Cost: **unknown**" in render_markdown(sample(usage=b.Usage(cost_usd=None)))


def test_only_analysis_is_labelled_as_analysis():
    assert [words(tag.getnext())[:11] for tag in from_html(sample()).find_class("tag")] == [
        "The premium"
    ]
    assert render_markdown(sample()).count("*Analysis:* The premium") == 1


def test_a_snapshot_is_never_passed_on_whole(read):
    assert briefings.FAR_FROM_ANY_QUOTE not in words(read(briefings.quotes_only()))


def test_a_document_is_cited_by_name_and_a_mark_opens_its_moment(read):
    page = read(sample())
    assert "quotes/installer.pdf" in words(page)
    assert all(link.startswith("https://") for link in links(page))
    assert "https://video.example/watch?v=7&t=760" in links(page)


def test_the_contents_match_the_sections_and_every_citation_has_its_quote():
    page = from_html(refreshed())
    assert list(map(words, page.xpath("//nav//a"))) == list(map(words, page.xpath("//h2")))
    headings = from_markdown(refreshed()).xpath("//h2")
    assert list(map(words, headings)) == list(map(words, page.xpath("//h2")))
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {href[1:] for href in page.xpath("//a/@href") if href[0] == "#"} <= set(ids)


def test_no_colour_or_title_is_guessed_from_words():
    def page_saying(word):
        draft = Draft()
        row = b.Row(label="A", cells=[[draft.say(word, draft.cite("lab", "It is dear."))]])
        blocks = [b.Heading(text=word), b.Table(columns=["Cost"], rows=[row])]
        return from_html(draft.briefing({word: blocks}))

    high, plain = page_saying("High"), page_saying("Oblong")
    assert high.xpath("//@*") == plain.xpath("//@*")
    assert words(high.find(".//h1")) == high.findtext(".//title") == sample().topic


def test_a_ragged_table_loses_no_cell(read):
    draft = Draft()
    cells = [[draft.quote("lab", word)] for word in ("One.", "Two.")]
    rows = [b.Row(label="Long", cells=cells), b.Row(label="Short", cells=[])]
    page = read(draft.briefing({"T": [b.Table(columns=["Only"], rows=rows)]}))
    long, short = map(words, page.xpath("(//table)[1]/tbody/tr"))
    assert "Two." in long
    assert short.count("unknown") == 2


@pytest.mark.parametrize(
    ("originals", "expected"),
    [
        ({"b": "a", "c": "b"}, [["a", "b", "c"]]),
        ({"a": "c", "b": "c"}, [["c", "a", "b"]]),
        ({"a": "b", "b": "a"}, [["a", "b"], ["c"]]),
        ({"a": "a", "b": "gone"}, [["a"], ["b"], ["c"]]),
    ],
)
def test_copies_are_listed_under_their_original(originals, expected):
    listed = {
        k: {"url": f"https://{k}.example", "title": k, "copy_of": originals.get(k)} for k in "abc"
    }
    draft = Draft(listed)
    blocks = [b.Excerpt(statement=draft.quote(key, "Said.")) for key in "ab"]
    page = from_html(draft.briefing({"T": blocks}, consulted=[b.Consulted(id="c", **listed["c"])]))
    entries = page.xpath("//ul[@class='entries']/li")
    assert [list(map(words, entry.find_class("title"))) for entry in entries] == expected


def test_each_of_many_quotes_from_one_source_has_its_own_footnote():
    draft = Draft()
    blocks = [b.Excerpt(statement=draft.quote("lab", f"Reading {n}.")) for n in range(28)]
    markdown = render_markdown(draft.briefing({"T": blocks}))
    assert "[^1z]: “Reading 25.”" in markdown
    assert "[^1ab]: “Reading 27.”" in markdown


def test_a_topic_of_pages_is_not_repeated_whole_as_a_heading_or_a_gap(read):
    topic = "why " * 2500
    sections = [b.Section(title=topic, blocks=[b.Heading(text=topic)])]
    page = read(sample(topic=topic, sections=sections, gaps=[b.Gap(subject=topic, reason="Open.")]))
    assert words(page).count(topic.strip()) == 1


def test_each_kind_of_gap_has_its_own_heading():
    kinds = get_args(b.Gap.model_fields["kind"].annotation)
    page = from_html(sample(gaps=[b.Gap(subject="x", reason="y", kind=kind) for kind in kinds]))
    assert len(set(map(words, page.xpath("//*[@id='gaps']//h3")))) == len(kinds)


@pytest.mark.parametrize(
    ("briefing", "notice"),
    [
        (briefings.quotes_only(), ["Quotes only"]),
        (
            briefings.quotes_only(status="partial", process=b.Process(setbacks=["Time ran out."])),
            ["Partial briefing", "Time ran out.", "Quotes only"],
        ),
        (briefings.empty("failed", process=b.Process(setbacks=["No key."])), ["failed", "No key."]),
        (briefings.empty("cancelled"), ["The run was cancelled"]),
        (briefings.empty(), ["No evidence found", "What was tried", "battery logs", "A paywall."]),
    ],
)
def test_anything_less_than_a_whole_briefing_says_so(read, briefing, notice):
    assert missing(read(briefing), notice) == []


def test_a_refresh_opens_with_what_changed(read):
    page = read(refreshed())
    assert words(page.find(".//h2")) == "What changed since 2 Mar 2026"
    assert {"$9,500,", "$9,000,"} <= set(map(words, page.xpath("//del | //ins | //strong")))
    assert missing(page, ["costs $9,500, installed.", "A grant covers a third."]) == []
    assert "https://grants.example/storage" in links(page)


def test_nothing_changed_is_said_only_of_what_a_whole_run_rechecked(read):
    gaps = [b.Gap(subject="a.example", reason="Timed out.", kind="not_rechecked")]
    text = words(read(sample(changed_since=date(2026, 3, 2), gaps=gaps)))
    assert "Nothing changed in the evidence. One source could not be rechecked." in text
    assert "Nothing changed" not in words(read(refreshed(changes=[], status="partial")))
    assert "changed" not in words(read(sample()))


@pytest.mark.parametrize(
    ("language", "direction", "heading"),
    [
        ("de-AT", "ltr", "Quellen"),
        ("zh-Hans", "ltr", "来源"),
        ("ar", "rtl", "المصادر"),
        ("he", "rtl", "Sources"),
        ("pa-Arab", "rtl", "Sources"),
        ("vi", "ltr", "Sources"),
    ],
)
def test_language_sets_direction_and_labels(language, direction, heading):
    page = from_html(refreshed(language=language))
    assert (page.get("lang"), page.get("dir")) == (language, direction)
    assert heading in map(words, page.xpath("//h2"))
    assert f"## {heading}\n" in render_markdown(refreshed(language=language))


def test_every_label_is_in_every_language_with_the_same_blanks():
    def blanks(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    for name, label in catalogue().items():
        assert label.keys() == catalogue()["thousands"].keys(), name
        assert name == "date" or all(blanks(t) == blanks(label["en"]) for t in label.values()), name


@pytest.mark.parametrize("lost", ["statements", "evidence", "sources"])
def test_a_reference_to_nothing_is_an_error_that_names_it(read, lost):
    with pytest.raises(BriefwireError, match=r"refers to \w+ '(s0|e0|lab)'"):
        read(sample(**{lost: []}))
