import time

import pytest

from briefwire.errors import Refused, Throttled, Transient, Unreadable
from tests.support.searching import query


async def test_the_readme_is_read_as_text(sources):
    page = await sources.read("github")
    assert page.title == "ann/pump"
    assert page.text == "pump\nPump logs the efficiency of heat pumps from 14 makers every minute."
    assert sources.seen["github.read"][0].headers["Accept"] == "application/vnd.github.raw+json"


@pytest.mark.parametrize("status", [403, 404, 451])
async def test_a_repository_that_cannot_be_read_costs_one_page(sources, status):
    sources.answer("github.read", status=status)
    with pytest.raises(Unreadable):
        await sources.read("github")


async def test_a_token_is_sent_and_raises_the_quota(sources):
    anonymous, known = sources.open("github"), sources.open("github", GITHUB_TOKEN="token\n")
    await anonymous.search(query())
    await known.search(query())
    sent = [request.headers.get("Authorization") for request in sources.seen["github"]]
    assert sent == [None, "Bearer token"]
    assert [s.profile.requests_per_second * 60 for s in (anonymous, known)] == [10, 30]


async def test_a_wrong_token_is_named(sources):
    sources.answer("github", status=401)
    with pytest.raises(Refused, match="GITHUB_TOKEN"):
        await sources.search("github")


@pytest.mark.parametrize(
    ("message", "headers", "wait"),
    [
        ("", {"retry-after": "5", "x-ratelimit-remaining": "0"}, 5),
        ("", {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "1790000042"}, 42),
        ("You have exceeded a secondary rate limit", {"x-ratelimit-remaining": "9"}, 60),
    ],
)
async def test_a_403_can_be_a_rate_limit(sources, monkeypatch, message, headers, wait):
    monkeypatch.setattr(time, "time", lambda: 1_790_000_000)
    sources.answer("github", {"message": message}, 403, headers)
    with pytest.raises(Throttled) as raised:
        await sources.search("github")
    assert raised.value.retry_after == wait


async def test_a_search_that_timed_out_is_not_an_empty_one(sources):
    sources.answer("github", {"items": [], "incomplete_results": True})
    with pytest.raises(Transient):
        await sources.search("github")


async def test_words_are_not_sent_as_qualifiers(sources):
    await sources.search("github", 'C++ user:ann OR "node.js" NOT -pumps')
    assert sources.sent("github")["q"] == "C++ user ann node.js pumps"
