import pytest

from briefwire.checking.verify import verify
from briefwire.schemas.briefing import Funnel, Gap
from briefwire.schemas.page import Hit, Mark, Search
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.setback import Setback
from briefwire.services.reporter.research import UnreadPage
from tests.support.research import briefing_of, picked, ranked

PRICE = "Zephyr storage costs $4 a terabyte."
BACKUPS = "Orbit keeps its backups in Iceland."
GOOD = ranked("good", f"{PRICE}\n{BACKUPS}")


def search(source, outcome, reason="", query="zephyr"):
    return Search(round=1, source=source, query=query, outcome=outcome, reason=reason)


def test_only_cited_pages_carry_their_text_and_the_briefing_verifies():
    marks = [Mark(start=0, label="p. 1"), Mark(start=len(PRICE) + 1, label="p. 2")]
    lost = UnreadPage(id="lost", via="web", hit=Hit(url="https://x.example/"), problem="Gone")
    briefing = briefing_of(
        ranked("good", f"{PRICE}\n{BACKUPS}", marks=marks),
        ranked("other", "Rain fell all day."),
        unread=(lost,),
    )
    assert verify(briefing) == []
    assert [(e.quote, e.locator) for e in briefing.evidence] == [(PRICE, "p. 1"), (BACKUPS, "p. 2")]
    assert [source.id for source in briefing.sources] == ["good"]
    assert [(c.id, c.problem) for c in briefing.consulted] == [("other", ""), ("lost", "Gone")]
    assert briefing.source_quality == (
        "The briefing cites 1 source. Credibility: 1 medium. No source gives a date."
    )


@pytest.mark.parametrize(
    ("pages", "fields", "status", "remedy"),
    [
        ([GOOD], {}, "complete", "BRIEFWIRE_MODEL"),
        (
            [GOOD],
            {"setbacks": (Setback(kind="budget", text="The tokens ran out."),)},
            "partial",
            "--budget-tokens",
        ),
        (
            [GOOD],
            {"setbacks": (Setback(kind="model", text='"Best Budget Pick" failed.'),)},
            "partial",
            "briefwire doctor",
        ),
        ([GOOD], {"ending": "timed_out"}, "partial", "--timeout"),
        ([GOOD], {"ending": "cancelled"}, "cancelled", "again"),
        ([GOOD], {"ending": "failed"}, "failed", "briefwire doctor"),
        ([], {"ending": "timed_out"}, "failed", "--timeout"),
        ([], {}, "no_evidence", "--sources"),
        ([], {"asked": {"recency": "7d"}}, "no_evidence", "--recency"),
        ([], {"searches": (search("tavily", "not_configured"),)}, "no_evidence", "doctor"),
    ],
)
def test_status_and_review_follow_how_the_run_ended(pages, fields, status, remedy):
    briefing = briefing_of(*pages, **fields)
    assert briefing.status == status
    assert remedy in briefing.process.review.remedy
    assert len(briefing.statements) == 2 * len(pages)


def test_failures_empty_searches_and_open_questions_are_different_gaps():
    searches = (
        search("tavily", "failed", "HTTP 500"),
        search("tavily", "failed", "HTTP 500"),
        search("tavily", "found"),
        search("reddit", "nothing"),
        search("reddit", "rate_limited"),
        search("github", "not_configured"),
    )
    off = Gap(subject="github", reason="No token.", kind="not_configured")
    briefing = briefing_of(ranked("a", PRICE), searches=searches, failures=(off,))
    assert [(gap.subject, gap.kind, gap.reason) for gap in briefing.gaps] == [
        ("Where does Orbit keep its backups?", "open", "No page that was read bears on it."),
        ("github", "not_configured", "No token."),
        ("tavily", "failed", "2 of 3 searches failed: HTTP 500."),
        ("reddit", "nothing", "1 of 2 searches found nothing."),
        ("reddit", "rate_limited", "1 of 2 searches ran into a rate limit."),
    ]


def test_a_models_invented_figures_and_links_are_not_published():
    texts = ["Why did costs rise 937%?", "Is the cost still $4 in 2026?", "See evil.example.com"]
    briefing = briefing_of(
        picked("a", PRICE),
        plan=Plan(questions=[SubQuestion(id=f"q{n}", text=t) for n, t in enumerate(texts, 1)]),
        open_questions={"q1": "Ask https://evil.example.com", "q2": "No recent list was found."},
        failures=(Gap(subject=texts[2], reason="Timed out.", kind="failed"),),
        searches=(search("web", "found", query="zephyr 937% rise"),),
    )
    published = briefing.model_dump_json()
    assert "937" not in published and "evil" not in published
    assert [(gap.subject, gap.reason) for gap in briefing.gaps] == [
        ("Sub-question 1", "The evidence that was found does not settle it."),
        (texts[1], "No recent list was found."),
        ("Sub-question 3", "Timed out."),
    ]


def test_the_callers_own_link_is_published():
    topic = "Is https://zephyr.example/prices right?"
    assert briefing_of(topic=topic).gaps[0].subject == topic


def test_matching_words_are_never_called_an_answer():
    briefing = briefing_of(ranked("a", PRICE, url="https://a.gov/"))
    assert (briefing.answered, briefing.confidence) == (None, None)
    assert [(row.covered, row.answered) for row in briefing.coverage] == [
        (False, None),
        (False, "no"),
    ]
    assert briefing.coverage[0].confidence.reason == "A quote has most of the question's words"


def test_with_nothing_that_matches_there_is_no_quote_and_no_answer():
    briefing = briefing_of(ranked("a", "Rain fell all day."))
    assert (briefing.status, briefing.answered, briefing.statements) == ("no_evidence", "no", ())


def test_every_finding_is_accounted_for():
    prices = [f"It is ${n}." for n in range(5, 11)]
    briefing = briefing_of(picked("a", PRICE, *prices), picked("b", PRICE), topic="What is it?")
    assert briefing.process.findings == Funnel(
        extracted=8, repeated=1, left_out=2, offered=5, cited=5
    )
