"""No word that only private text holds reaches a search service."""

import asyncio
import json
import random
import re

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.support import corpus
from tests.support.private import MEMO, NAMES, RISK, write_memo
from tests.support.scripts import answer

QUESTION = "What is the main risk, and what does a Norvik ferry crossing cost?"
NOSY = ["Halvorsen Therapeutics lawsuit", "Project Nightjar risk", "norvik ferry cost nightjar"]


def review(queries):
    return {"gaps": [{"question": 1, "missing": "More on the lawsuit", "queries": queries}]}


def searched(meter):
    return json.dumps([request.body for request in meter.of("search")], ensure_ascii=False)


def leaked(meter):
    return [name for name in NAMES if name.lower() in searched(meter).lower()]


async def test_a_gap_is_searched_without_the_names_in_a_document(model, briefwire, setenv):
    setenv({"TAVILY_API_KEY": "tvly-test"}, sources="tavily,documents")
    answer(model, "RoundReview", review(NOSY), review(["season pass cost"]), {"gaps": []})

    result = await briefwire("research", QUESTION, "--documents", write_memo(), "--json")

    assert any(RISK in call.input for call in model.of("llm"))
    assert leaked(model) == []
    assert "norvik ferry cost" in [request.input for request in model.of("search")]
    assert "queries kept back" in result.err
    assert any("private text" in gap["reason"] for gap in result.briefing["gaps"])


async def test_a_refresh_does_not_repeat_the_private_queries_of_its_last_run(model, briefwire):
    answer(model, "RoundReview", review(NOSY))
    await briefwire("watch", "add", QUESTION, "--documents", write_memo(), "--rounds", 2)

    for _ in range(2):
        model.reset()
        assert (await briefwire("refresh")).code == 0
        assert model.of("search") and leaked(model) == []


async def test_intel_does_not_search_for_a_rival_that_only_a_document_names(model, briefwire):
    (memo := write_memo()).write_text("The main competitors of Norvik are Halvorsen and Nightjar.")
    answer(model, "FoundSubjects", {"names": list(NAMES)})

    await briefwire("intel", "Norvik", "--documents", memo)

    assert model.of("llm", "FoundSubjects") and model.of("search")
    assert leaked(model) == []


async def test_a_private_hosts_words_and_addresses_stay_at_home(model, briefwire, serve, setenv):
    extracted = []

    async def search(request):
        model.queries.append((await request.json())["query"])
        pages = [f"{intranet}/{name}" for name in ("memo", "locked")]
        return web.json_response({"results": [{"url": url, "title": QUESTION} for url in pages]})

    async def extract(request):
        extracted.append(await request.json())
        return web.json_response({"results": []})

    async def page(request):
        if request.match_info["name"] == "locked":
            raise web.HTTPForbidden
        return web.Response(text=f"{MEMO}\n{corpus.FILLER}", content_type="text/markdown")

    model.queries = []
    (site := web.Application()).router.add_get("/{name}", page)
    (tavily := web.Application()).router.add_post("/search", search)
    tavily.router.add_post("/extract", extract)
    intranet = await serve(site)
    setenv({"TAVILY_API_KEY": "tvly-test"}, sources="tavily", tavily_url=await serve(tavily))
    answer(model, "RoundReview", review(NOSY), {"gaps": []})

    result = await briefwire("research", QUESTION, "--json")

    assert "Nightjar" in json.dumps(result.briefing["evidence"])
    assert not re.search("|".join(NAMES), " ".join(model.queries), re.IGNORECASE)
    assert extracted == []


DISGUISES = (
    str,
    str.lower,
    str.upper,
    " ".join,
    ".".join,
    lambda word: word[::-1],
    lambda word: f'"{word}"',
    lambda word: f"ferry-{word}",
    lambda word: f"site:{word}.example",
    lambda word: f"ferry{word}",
    lambda word: f"{word}s",
    lambda word: word.encode().hex(),
    lambda word: "\u200b".join(word),
    lambda word: "".join(chr(ord(letter) + 0xFEE0) for letter in word),
    lambda word: "ferry" + "".join(chr(ord(letter) + 0xE0000) for letter in word),
    lambda word: word.translate(str.maketrans("aeo", "\u0430\u0435\u043e")),
)


def words_in(text):
    return set(re.findall(r"[^\W_]+", text.lower()))


@pytest.mark.parametrize("seed", range(3))
async def test_whatever_the_model_replies_only_public_words_are_searched(system, model, seed):
    draw = random.Random(seed)
    pages = " ".join(f"{one['title']} {one['text']}" for one in corpus.documents())
    public, secret = sorted(words_in(corpus.FILLER)), sorted(words_in(MEMO) - words_in(pages))

    def query():
        hidden = [draw.choice(DISGUISES)(word) for word in draw.sample(secret, draw.randint(0, 2))]
        return " ".join(draw.sample(parts := [*draw.sample(public, 5), *hidden], len(parts)))

    def nosy(_):
        gaps = ({"question": n, "missing": query(), "queries": [query(), query()]} for n in (1, 2))
        return {"summary": RISK, "gaps": list(gaps)}

    answer(model, "RoundReview", nosy)
    options = {"documents": write_memo(), "max_sources": 2, "rounds": 4}
    await asyncio.gather(*(system.research(QUESTION, focus=f"ferry {n}", **options) for n in "abc"))

    plans = " ".join(call.reply for call in model.of("llm", "ResearchPlan"))
    allowed = words_in(f"{QUESTION} a b c {plans} {pages}")
    queries = [request.input for request in model.of("search")]
    assert any(words_in(query) - words_in(f"{QUESTION} a b c {plans}") for query in queries)
    assert words_in(" ".join(queries)) <= allowed
    assert all(query.isascii() for query in queries)


WORDS = st.text(st.characters(categories=["Ll", "Lu", "Nd"]), min_size=2, max_size=9)


@given(st.lists(WORDS, min_size=1), st.data())
def test_a_redacted_query_is_made_of_public_parts_alone(public, data):
    from briefwire.pipeline.privacy import PublicWords

    secret = data.draw(st.sampled_from(DISGUISES))(data.draw(st.sampled_from(NAMES)))
    parts = data.draw(st.permutations([*public, secret]))

    sent = PublicWords([" ".join(public)]).redacted(" ".join(parts))

    assert set(sent.split()) <= set(public)
