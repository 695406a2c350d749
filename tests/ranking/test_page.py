from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.ranking.page import RankedPage
from briefwire.ranking.pool import asked_by, find_passages, tokens_of
from briefwire.schemas.page import Page
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.services.synthesizer.extractive import open_questions
from briefwire.text.sentences import split_sentences
from tests.support.research import TOPIC, findings_in, picked, plan_for
from tests.support.writing import markdown

ANSWER = "Zephyr storage costs $4 a terabyte."
FILLER = "\n".join(
    f"Walkers crossed ridge {n} at dawn. Rain followed them down." for n in range(600)
)


def passages(page, tokens, plan=None, topic=TOPIC):
    plan = plan or plan_for(topic)
    return find_passages(RankedPage(page, plan.language), "p", asked_by(plan, topic), tokens)


def shown(text, *arguments):
    page = markdown(text.replace("\n", "\n\n"))
    return " ".join(page.text[one.start : one.end] for one in passages(page, *arguments))


def quoted(text, topic=TOPIC, **options):
    page = Page(text=text) if isinstance(text, str) else text
    findings = findings_in(page, topic, plan_for(topic, **options))
    return [(finding.question, page.text[finding.start : finding.end]) for finding in findings]


def test_a_page_that_fits_goes_whole():
    assert shown("Menu\nNothing here matches.", 100).split() == [
        "Menu",
        "Nothing",
        "here",
        "matches.",
    ]


def test_the_answer_on_page_30_is_shown_and_quoted():
    text = f"{FILLER}\n{ANSWER}\n{FILLER}"
    assert ANSWER in shown(text, 100)
    assert quoted(text) == [("q1", ANSWER)]


@pytest.mark.parametrize("text", [FILLER, "Der Speicher von Zephyr ist teuer.\n" * 900], ids=len)
def test_an_unmatched_or_foreign_page_fills_the_room_that_there_is(text):
    assert 1800 < tokens_of(passages(Page(text=text), 2000)) <= 2000


def test_a_table_goes_whole_with_its_heading_and_a_long_one_by_its_matching_rows():
    def table(count):
        rows = (f"| Depot {n} | {n + 7} |" for n in range(count))
        return ["## Prices", "", "| Item | Cost |", "|---|---|", *rows, "| Zephyr storage | $4 |"]

    short, long = markdown("\n".join(table(20))), markdown("\n".join(table(2000)))

    (whole,), (rows, *_) = passages(short, 1000), passages(long, 1000)
    assert (whole.start, whole.end) == (0, len(short.text))
    assert long.text[rows.start : rows.end].endswith("Item: Zephyr storage | Cost: $4")
    assert rows.tokens < 400


def test_a_lookup_finds_what_shares_no_word_with_the_question():
    question = SubQuestion(id="q1", text="Is it liquid?", lookups=["total current assets"])
    fact = "Total current assets were $7."
    assert fact in shown(f"{FILLER}\n{fact}\n{FILLER}", 100, Plan(questions=[question]), "liquid")


def test_translations_in_the_plan_find_foreign_evidence():
    plan = Plan(questions=[SubQuestion(id="q1", text="battery life", terms=["电池寿命"])])
    assert "电池寿命约为八年。" in shown(f"{FILLER}\n电池寿命约为八年。\n{FILLER}", 100, plan)


def test_the_users_own_words_outlast_a_weak_plan():
    plan = Plan(questions=[SubQuestion(id="q1", text="unrelated musings")])
    text = f"{FILLER}\n{ANSWER}"
    assert ANSWER in shown(text, 100, plan, "Zephyr storage cost")
    (finding,) = findings_in(Page(text=text), "Zephyr storage cost", plan)
    assert (finding.question, text[finding.start : finding.end]) == ("", ANSWER)


def test_an_off_topic_page_gives_no_quote():
    assert quoted(f"{FILLER}\nThe storage hut was locked.") == []


@pytest.mark.parametrize(
    ("topic", "answer", "aside"),
    [
        (
            "Wie hoch sind die Mieten in Köln?",
            "Die Miete in Köln beträgt 14 Euro.",
            "Es regnet oft.",
        ),
        (
            "Giá điện ở Hà Nội là bao nhiêu?",
            "Giá điện tại Hà Nội là 2.000 đồng.",
            "Trời mưa rất to.",
        ),
        ("Wie hoch ist der Strompreis?", "Strom kostet 30 Cent.", "Es regnet oft."),
        ("电动汽车的电池寿命有多长？", "电动汽车电池寿命约为8年。", "今天下雨了。"),
        ("東京の人口は何人ですか", "東京都の人口は約1400万人です。", "今日は雨が降っています。"),
    ],
)
def test_other_languages_are_ranked(topic, answer, aside):
    assert quoted(f"{aside}\n{answer}\n{aside}", topic) == [("q1", answer)]


@pytest.mark.parametrize(
    "noise",
    [
        "Zephyr storage cost",
        "What does Zephyr storage cost?",
        "Why Zephyr Storage Costs Have Kept Falling Through Every Quarter Since 2020",
        "Table 2 Zephyr storage cost in 4 regions",
        "Home » Zephyr storage » cost of 3 plans and more",
        "Subscribe to our letter on Zephyr storage costs.",
        "Lee K, Roy P, Wu A. Zephyr storage costs less. Cloud J. 2021;4(2):11-19.",
    ],
)
def test_headings_references_and_navigation_are_not_quoted(noise):
    assert quoted(f"{ANSWER}\n{noise}") == [("q1", ANSWER)]


@pytest.mark.parametrize(
    "text",
    [
        "Plan: Zephyr storage | Cost: $4",
        "so zephyr storage will cost you about four dollars for each terabyte you put there",
        "We tried it in May. It showed that Zephyr storage costs little.",
        f"{ANSWER} However, each download is billed too.",
    ],
)
def test_rows_and_speech_are_quoted_and_a_sentence_brings_what_it_needs(text):
    assert quoted(text) == [("q1", text)]


def test_a_bibliography_is_not_quoted_and_its_entry_in_the_contents_silences_nothing():
    contents = "Contents\n\nIntroduction\n\nReferences\n\nIntroduction"
    cited = "## References\n\nLee (2021). Zephyr storage costs less."
    assert quoted(markdown(f"{contents}\n\n{ANSWER}\n\n{cited}")) == [("q1", ANSWER)]


def test_a_question_of_one_short_form_has_terms():
    said = "The WHO coordinates public health."
    assert quoted(f"Rain fell on those who came.\n{said}", "What does the WHO do?") == [
        ("q1", said)
    ]


def test_figures_win_nothing_where_a_person_is_asked_for():
    person = "Ida Berg founded the Halden shipyard."
    figures = "The Halden shipyard was founded with 40 men and 3 docks."

    def best(topic):
        return quoted(f"{figures}\n{person}", topic)[0][1]

    assert best("Who founded the Halden shipyard?") == person
    assert best("How was the Halden shipyard founded?") == figures


def test_another_companys_figure_is_not_quoted():
    page = Page(title="Globex report", text="Total revenue in fiscal 2022 was $30 million.")
    assert quoted(page, "What was Globex's total revenue in fiscal 2022?")
    assert quoted(page, "What was Acme's total revenue in fiscal 2022?") == []


def test_a_page_that_names_nobody_may_be_about_whom_the_question_names():
    page = Page(title="Refund policy", text="We give a refund within 30 days of purchase.")
    assert quoted(page, "What is Acme's refund policy?") == [("q1", page.text)]


def test_a_short_form_matches_what_it_stands_for():
    text = "We track gross domestic product (GDP).\nLast year GDP grew by 3%."
    assert ("q1", "Last year GDP grew by 3%.") in quoted(text, "gross domestic product")


def test_naming_the_subject_does_not_answer_an_angle():
    text = "Zephyr Cloud was founded in Oslo.\nZephyr Cloud passed a security audit."
    found = quoted(text, "Zephyr Cloud", angles=["Prices", "Security"])
    assert found == [("q2", "Zephyr Cloud passed a security audit.")]


@pytest.mark.parametrize(
    ("certainties", "reason"),
    [
        (["high"], None),
        (["medium", "medium"], None),
        (["medium", "low"], "Only one page bears on it, and that one does not settle it."),
        (["low", "low"], "The pages that were read only touch on it."),
        ([], "No page that was read bears on it."),
    ],
)
def test_a_question_is_open_until_its_findings_cover_it(certainties, reason):
    extractions = [picked("a", ANSWER, certainty=level).extraction for level in certainties]
    still_open = open_questions(plan_for(), extractions)
    assert still_open.get("q1") == reason
    assert "q2" in still_open


PAGES = st.lists(st.sampled_from([ANSWER, " ", "\n", "It is so. ", "字。"]) | st.text()).map(
    "".join
)


@given(PAGES, st.integers(0, 80))
def test_passages_do_not_overlap_and_keep_within_their_tokens(text, tokens):
    found = sorted(passages(Page(text=text), tokens), key=lambda one: one.start)
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert tokens_of(found) <= tokens


@given(PAGES)
def test_quotes_are_whole_sentences(text):
    spans = split_sentences(text)
    for finding in findings_in(Page(text=text)):
        assert finding.start in {span.start for span in spans}
        assert finding.end in {span.end for span in spans}


CHAINED = (
    "Which shipyard built the largest Norvik ferry, and how many welders, painters and"
    " apprentices lived in the harbour town where its founder married during the great flood?"
)


def test_a_page_that_answers_one_clause_of_a_chained_question_is_quoted():
    link = "The Halden shipyard built the largest Norvik ferry in 1998."

    assert quoted(f"{link}\nRhubarb grows well in cold soil.", CHAINED) == [("q1", link)]
    assert quoted("The shipyard sells rhubarb from its own garden.", CHAINED) == []


@pytest.mark.parametrize(("title", "is_quoted"), [("Norvik fares", False), ("Norvik guide", True)])
def test_a_section_heading_vouches_for_a_sentence_and_the_title_does_not(title, is_quoted):
    aside, price = "Children travel free with a parent.", "An adult pays 14 euros at the gate."
    page = Page(title=title, text=f"Norvik fares\n{price}\n{aside}")

    findings = findings_in(page, "Norvik fares")

    quotes = [page.text[finding.start : finding.end] for finding in findings]
    assert price in quotes
    assert (aside in quotes) == is_quoted


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("What was initech's revenue in 2023?", "In 2023 the revenue of Globex was $4 million."),
        ("Wie hoch war der Umsatz von Initech?", "Der Umsatz von Globex war mit 4 Euro hoch."),
        ("What was Acme's revenue in 2023?", "# Acme Handbook\n\nAcme gives 25 days of leave."),
    ],
)
def test_nothing_is_quoted_for_the_name_alone_or_without_it(topic, text):
    assert quoted(markdown(text), topic) == []


@pytest.mark.parametrize(
    ("page", "quote"),
    [
        (markdown("## Do you ship to Canada?\n\nNo.\n\n## Is it dear?\n\nYes."), "No."),
        (Page(text="Q: Do you ship to Canada?\nA: No.\nQ: Is it dear?\nA: Yes."), "?\nA: No."),
    ],
)
def test_a_reply_is_found_by_its_question(page, quote):
    ((_, found),) = quoted(page, "Do you ship to Canada?")
    assert found.endswith(quote)
