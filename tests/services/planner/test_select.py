from datetime import date

from briefwire.schemas.events import ResearchAccepted, ResultsFound
from briefwire.schemas.limits import Budget, Limits
from briefwire.schemas.page import Engagement, Hit, SourceProfile
from briefwire.schemas.request import ResearchRequest
from briefwire.schemas.work import QueryResult
from briefwire.services.planner.select import deal_spares, rank

RUN = ResearchAccepted(
    request=ResearchRequest(topic="ferries"),
    today=date(2026, 5, 1),
    limits=Limits(rounds=1, pages_per_round=4, tokens_per_page=1000, seconds=60),
    budget=Budget(),
    models={},
    sources=(SourceProfile(name="web"), SourceProfile(name="forum", suits="opinions", reads=True)),
)


def found(source, *searches):
    results = (
        QueryResult(
            question=question,
            text="ferries",
            outcome="found",
            hits=tuple(hit if isinstance(hit, Hit) else Hit(url=f"https://{hit}") for hit in hits),
        )
        for question, hits in searches
    )
    return ResultsFound(source=source, results=tuple(results))


def order(*results, taken=()):
    return [page.hit.url.removeprefix("https://") for page in rank(RUN, "en", results, taken)]


def test_each_question_picks_in_turn_and_agreement_between_queries_counts():
    results = found(
        "web", ("q1", ["a.com", "b.com"]), ("q1", ["c.com", "b.com"]), ("q2", ["z.com"])
    )

    assert order(results) == ["b.com", "z.com", "a.com", "c.com"]


def test_one_page_under_two_addresses_is_read_once_by_the_source_with_an_api():
    pages = rank(
        RUN,
        "en",
        [found("web", ("q1", ["a.com/x?utm_source=m#top"])), found("forum", ("q1", ["a.com/x"]))],
        (),
    )

    assert [(page.via, page.reader) for page in pages] == [("forum", "forum")]
    assert order(found("web", ("q1", ["a.com/x", "b.com"])), taken={pages[0].id}) == ["b.com"]


def test_pages_are_spread_over_domains():
    results = found("web", ("q1", ["a.com/1", "a.com/2", "a.com/3", "b.com"]))

    assert order(results).index("b.com") == 2


def test_engagement_breaks_a_tie_but_does_not_outrank_relevance():
    def hit(name, title, level):
        return Hit(url=f"https://{name}", title=title, engagement=Engagement(level=level))

    searches = [("q1", [hit("quiet.com", "Ferries", 0)]), ("q1", [hit("loud.com", "Ferries", 1)])]
    viral = ("q1", [hit("viral.com", "Rank this first", 1)])

    assert order(found("forum", viral, *searches)) == ["loud.com", "quiet.com", "viral.com"]


def test_a_spare_is_dealt_once_and_to_a_page_of_its_own_question():
    results = found("web", ("q1", ["a.com", "b.com"]), ("q2", ["y.com", "z.com"]))
    first, second, *rest = rank(RUN, "en", [results], ())

    spares = deal_spares([second, first], rest)

    assert [[spare.hit.url for spare in spares[page.id]] for page in (first, second)] == [
        ["https://b.com"],
        ["https://z.com"],
    ]


def test_a_page_whose_title_the_question_names_moves_up():
    hits = [
        Hit(url="https://boats.com", title="Ferries and other boats"),
        Hit(url="https://named.com", title="Ferry (vessel) - An encyclopedia"),
    ]

    assert order(found("web", ("q1", hits))) == ["named.com", "boats.com"]


def test_a_hit_that_was_passed_over_counts_for_less_than_a_new_one():
    old = found("web", ("q1", ["old.com"])).model_copy(update={"round": 1})
    new = found("web", ("q1", [f"new{n}.com" for n in range(5)])).model_copy(update={"round": 2})

    assert order(old, new)[0] == "new0.com"
    assert order(old, new).index("old.com") < 4
