"""The same topic again, with a request for more or for something else."""

from aiohttp import web

from benchmarks.support.corpus import TOPIC, document
from tests.support.private import write_memo
from tests.support.scripts import answer

RESEARCH = ("research", TOPIC, "--json")


async def test_deep_after_quick_is_researched_in_depth(model, briefwire):
    await briefwire(*RESEARCH, "--depth", "quick")
    model.reset()

    deep = await briefwire(*RESEARCH, "--depth", "deep")

    assert "nothing changed" not in deep.err and deep.briefing["changed_since"] is None
    assert model.of("llm", "ResearchPlan") and model.of("llm", "RoundReview")


async def test_a_partial_run_is_done_again_and_not_passed_off_as_complete(model, briefwire):
    async def refuse_reviews(request):
        if request.step == "RoundReview":
            raise web.HTTPBadRequest

    model.intercept = refuse_reviews
    assert (await briefwire(*RESEARCH)).briefing["status"] == "partial"
    model.reset()
    model.intercept = None
    answer(model, "RoundReview", {"gaps": []})

    again = await briefwire(*RESEARCH)

    assert again.briefing["status"] == "complete"
    assert model.of("llm", "RoundReview") and model.of("llm", "BriefingDraft")


async def test_a_reviewers_edit_is_for_its_own_run(closed_web, briefwire):
    asked = ["ferry crossing cost", "reliable electric ferries", "battery supplier"]
    closed_web.corpus.put(document("cells", "Cells", "The Norvik battery supplier is in Oslo."))
    research = ("research", "Norvik", "--json", *(x for one in asked for x in ("--angle", one)))
    edited = await briefwire(*research, "--review", typed=b"-3\n-2\n\n")
    assert [section["title"] for section in edited.briefing["sections"]] == asked[:1]

    plain = await briefwire(*research)

    assert [section["title"] for section in plain.briefing["sections"]] == asked


async def test_a_source_that_is_no_longer_allowed_is_not_rechecked(closed_web, briefwire):
    research = (*RESEARCH, "--documents", write_memo())
    await briefwire(*research)
    closed_web.meter.reset()

    again = await briefwire(*research, env={"BRIEFWIRE_SOURCES": "documents"})

    assert closed_web.meter.requests == []
    assert [source["via"] for source in again.briefing["sources"]] == ["documents"]
