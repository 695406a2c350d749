import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.support import service_replies as replies
from benchmarks.support.services import SECRET
from briefwire.errors import Failure, Refused, Throttled, Transient, Unreadable
from briefwire.services.searchers.page_text import transcript_page
from tests.support.searching import PUBLISHED, passages, query

WATCH = "https://www.youtube.com/watch?v=pump0000001"


@pytest.fixture
def keyed(sources):
    return sources.open("youtube", YOUTUBE_API_KEY=SECRET)


async def test_a_transcript_is_cited_by_timestamp(sources):
    assert passages(await sources.read("youtube")) == [
        ("0:02", f"{WATCH}&t=2s", "We ran this heat pump through a whole winter."),
        ("12:40", f"{WATCH}&t=760s", "The heat pump kept the house at 21 degrees."),
    ]


async def test_both_searches_give_the_same_hit(sources, keyed):
    (hit,) = await keyed.search(query(since=PUBLISHED))
    assert [hit] == await sources.search("youtube")
    assert (hit.url, hit.title, hit.engagement.level) == (WATCH, "Heat pumps & winter", 0.5)
    (request,) = sources.seen["youtube.api"]
    assert request.fields["publishedAfter"] == "2026-12-07T00:00:00Z"
    assert request.headers["X-Goog-Api-Key"] == SECRET
    assert SECRET not in str(request.fields)


async def test_videos_on_other_sites_are_left_out(sources):
    links = ["https://vimeo.com/1", "https://notyoutube.com/watch?v=a", "https://youtu.be/b"]
    videos = [replies.web_video(PUBLISHED, content=link, statistics=None) for link in links]
    sources.answer("youtube", {"results": videos})
    hits = await sources.search("youtube")
    assert [hit.url for hit in hits] == ["https://www.youtube.com/watch?v=b"]


async def test_the_data_api_can_find_nothing(sources, keyed):
    sources.answer("youtube.api", {"items": []})
    assert await keyed.search(query()) == []
    assert not sources.seen["youtube.views"]


async def test_a_search_outlives_its_view_counts(sources, keyed):
    sources.answer("youtube.views", status=500)
    (hit,) = await keyed.search(query())
    assert hit.engagement.views is None


@pytest.mark.parametrize(
    ("status", "reason", "kind", "words"),
    [
        (400, "API key not valid", Refused, "check YOUTUBE_API_KEY"),
        (403, "quotaExceeded", Refused, "quota"),
        (403, "rateLimitExceeded", Throttled, "rate limited"),
        (400, "invalidSearchFilter", Failure, "HTTP 400"),
        (200, "", Failure, "malformed"),
    ],
)
async def test_data_api_errors_are_told_apart(sources, keyed, status, reason, kind, words):
    sources.answer("youtube.api", {"error": {"errors": [{"reason": reason}]}}, status)
    with pytest.raises(kind, match=words):
        await keyed.search(query())


@pytest.mark.parametrize(
    ("tracks", "chosen"),
    [
        (["de", "pt-BR:asr", "pt-PT"], "pt-PT"),
        (["de", "pt:asr"], "pt:asr"),
        (["ar", "ja", "ja:asr"], "ja"),
    ],
)
async def test_the_track_is_in_the_topics_language_or_the_spoken_one(sources, tracks, chosen):
    sources.answer("youtube.player", replies.player(sources.base, *tracks))
    await sources.read("youtube", language="pt-BR")
    assert sources.sent("youtube.read") == {"track": chosen}


def unplayable(status, reason):
    return {"playabilityStatus": {"status": status, "reason": reason}}


@pytest.mark.parametrize(
    ("route", "body", "status", "kind", "words"),
    [
        ("player", {"playabilityStatus": {"status": "OK"}}, 200, Unreadable, "no transcript"),
        ("player", unplayable("ERROR", "This video is unavailable"), 200, Unreadable, "available"),
        (
            "player",
            unplayable("LOGIN_REQUIRED", "Sign in to confirm you’re not a bot"),
            200,
            Refused,
            "withholds",
        ),
        ("player", replies.player("http://127.0.0.1", "en&exp=xpe"), 200, Unreadable, "own player"),
        ("player", "not JSON", 200, Failure, "malformed"),
        ("watch", "", 429, Throttled, "rate limited"),
        ("watch", "", 502, Transient, "502"),
        ("read", "", 200, Failure, "malformed"),
        ("read", "<transcript/>", 200, Unreadable, "no text"),
    ],
)
async def test_a_missing_transcript_says_why(sources, route, body, status, kind, words):
    sources.answer(f"youtube.{route}", body, status)
    with pytest.raises(kind, match=words):
        await sources.read("youtube")


def test_speech_without_full_stops_is_cut_by_time():
    page = transcript_page([(3580 + 5 * n, "and so on") for n in range(13)], WATCH)
    assert [mark.label for mark in page.marks] == ["59:40", "1:00:10", "1:00:40"]


@given(st.lists(st.tuples(st.floats(0, 9000), st.text("ab .?\n"))).map(sorted))
def test_a_transcript_keeps_every_word_in_order(captions):
    page = transcript_page(captions, WATCH)
    assert page.text.split() == " ".join(text for _, text in captions).split()
    assert len(page.marks) == len(page.text.splitlines())
