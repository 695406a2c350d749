from datetime import date

import pytest

from briefwire.ranking.credibility import rate
from briefwire.schemas.page import Engagement
from briefwire.services.reporter.quotes import gather
from briefwire.text.tokens import count_tokens
from tests.support.research import briefing_of, picked, quotes_by_section, ranked, research_of

PRICE = "Zephyr storage costs $4 a terabyte."
BACKUPS = "Orbit keeps its backups in Iceland."
ARTICLE = " ".join(f"Walkers crossed ridge {n} at dawn." for n in range(30))
ITEMS, PLACES = ("kettles", "pans", "cups", "spoons"), ("harbour", "station", "market")


def quotes(*pages):
    return [quote.text for quote in gather(research_of(*pages)).quotes]


def test_overlapping_findings_become_one_quote():
    text = f"First things first. {PRICE} That is new."
    page = picked("a", f"First things first. {PRICE}", f"{PRICE} That is new.", text=text)
    assert quotes(page) == [text]


def test_a_repeat_is_merged_and_a_different_figure_is_not():
    other = PRICE.replace("$4", "$5")
    assert quotes(picked("a", PRICE), picked("b", PRICE, other)) == [PRICE, other]


def test_of_equal_matches_credibility_and_then_engagement_order_the_quotes():
    pages = [
        picked("quiet", "It is $2.", url="https://reddit.com/1"),
        picked("loud", "It is $3.", url="https://reddit.com/2", engagement=Engagement(level=1)),
        picked("official", "It is $4.", url="https://b.gov/"),
    ]
    order = [quote.source.id for quote in gather(research_of(*pages)).quotes]
    assert order == ["official", "loud", "quiet"]


def test_a_plain_question_gets_a_few_quotes_and_the_best_come_first():
    sizes = (f"Zephyr storage of size {n} costs ${n + 7}." for n in range(40))
    topic = "What does Zephyr storage cost?"
    briefing = briefing_of(ranked("a", "\n".join(sizes), topic), topic=topic)
    assert (len(briefing.statements), briefing.answer) == (5, ("s1", "s2", "s3"))


def test_next_years_report_is_no_copy():
    def report(year):
        lines = (f"Sales of {item} at the {place} came to" for item in ITEMS for place in PLACES)
        prose = " ".join(f"Staff like the {i} near the {p}." for i in ITEMS for p in PLACES * 3)
        return " ".join([prose, *(f"{line} {year * n}." for n, line in enumerate(lines, 3))])

    reports = [picked(f"y{year}", report(year)) for year in (2020, 2021, 2022)]
    assert research_of(*reports, picked("again", report(2022))).copies == {"again": "y2022"}


def test_copies_count_as_one_source_and_the_earliest_is_cited():
    briefing = briefing_of(
        picked("copy", PRICE, text=f"Our partner writes:\n{ARTICLE} {PRICE}"),
        picked("first", PRICE, text=f"{ARTICLE} {PRICE}", published=date(2025, 1, 1)),
    )
    assert [source.id for source in briefing.sources] == ["first"]
    assert [(listed.id, listed.copy_of) for listed in briefing.consulted] == [("copy", "first")]
    assert briefing.coverage[0].sources == 1


def test_an_independent_repeat_is_quoted_once_and_counted_twice():
    briefing = briefing_of(picked("a", PRICE, text=f"{ARTICLE} {PRICE}"), picked("b", PRICE))
    assert len(briefing.statements) == 1
    assert briefing.coverage[0].sources == 2


def test_quotes_stay_within_the_budget_and_every_question_has_its_share():
    topic = " ".join(f"What does Brand{n} cost?" for n in range(4))
    pages = [
        picked(
            f"p{n}",
            *(f"Size {k} of Brand{n} costs ${k + 7}." for k in range(300)),
            question=f"q{n + 1}",
        )
        for n in range(4)
    ]
    briefing = briefing_of(*pages, topic=topic)
    sizes = [sum(map(count_tokens, texts)) for texts in quotes_by_section(briefing).values()]
    assert 3950 < sum(sizes) <= 4000
    assert len(sizes) == 4 and min(sizes) > 950
    funnel = briefing.process.findings
    assert (funnel.extracted, funnel.left_out) == (1200, 1200 - len(briefing.statements))


def test_a_weak_match_does_not_pad_a_good_one():
    briefing = briefing_of(ranked("a", PRICE), ranked("b", "Zephyr opened a storage hut."))
    assert [statement.text for statement in briefing.statements] == [PRICE]
    assert briefing.process.findings.left_out == 1


def test_code_is_shown_as_code():
    briefing = briefing_of(picked("a", "if (cheap) {\n    buy();\n}"))
    assert [block.kind for block in briefing.sections[0].blocks] == ["code"]


@pytest.mark.parametrize(
    ("url", "level"),
    [
        ("document:notes/plan.md", "high"),
        ("https://www.ons.gov.uk/a", "high"),
        ("https://cs.example.edu/a", "high"),
        ("https://arxiv.org/abs/1", "medium"),
        ("https://old.reddit.com/r/a", "low"),
        ("https://nature.com.example.net/", "medium"),
        ("https://notreuters.com/", "medium"),
        ("https://example.com/a.gov", "medium"),
        ("http://[broken", "medium"),
    ],
)
def test_credibility_follows_the_host_and_says_why(url, level):
    assert rate(url).level == level
    assert rate(url).reason
