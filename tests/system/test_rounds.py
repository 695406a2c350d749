from benchmarks.support.corpus import TOPIC, document
from briefwire.checking.verify import verify
from briefwire.schemas.events import RoundDecided, UrlsSelected
from briefwire.schemas.internal_events import RoundPlanned
from briefwire.schemas.work import Carried
from tests.support.scripts import answer, quotes


async def test_without_a_model_the_briefing_quotes_each_question(system):
    briefing = await system.research()

    assert (briefing.status, briefing.quotes_only) == ("complete", True)
    assert [section.title for section in briefing.sections] == [
        "What does a Norvik ferry crossing cost?",
        "How reliable are the Norvik electric ferries?",
    ]
    assert "14 euros" in quotes(briefing) and "97% of sailings" in quotes(briefing)
    assert "Rhubarb" not in quotes(briefing)
    assert briefing.usage.model_calls == 0
    assert verify(briefing) == []


async def test_with_a_model_the_briefing_is_written_checked_and_metered(system, model):
    briefing = await system.research(depth="quick")

    assert (briefing.status, briefing.quotes_only) == ("complete", False)
    assert "checked" in {statement.check for statement in briefing.statements}
    assert verify(briefing) == []
    assert briefing.usage.model_calls == len(model.of("llm"))
    assert briefing.usage.cost_usd is None


async def test_round_two_searches_only_the_gaps_and_keeps_round_one(system, model, closed_web):
    extra = "Halden Cells says the Norvik electric ferries stay reliable down to minus 20 degrees."
    closed_web.corpus.put(document("supplier", "Halden Cells statement", extra))
    gap = {"question": 2, "missing": "The supplier's view", "queries": ["Halden Cells statement"]}
    first = {"keep": [1], "summary": "Fares are known.", "gaps": [gap]}
    answer(model, "RoundReview", first, {"keep": [1, 2], "gaps": []})

    angles = ["ferry crossing cost", "reliable electric ferries"]
    run = await system.submit("Norvik", angles=angles, max_sources=3)
    briefing, history = await system.client.wait(run), await system.history(run)

    first, second = history.all(UrlsSelected)
    assert [(q.question, q.text) for q in history.get(RoundPlanned, 2).queries["searxng"]] == [
        ("q2", "Halden Cells statement")
    ]
    fetched = [request.input for request in model.of("page")]
    assert len(fetched) == len(set(fetched)) == len(first.pages) + len(second.pages)
    searched = [request.input for request in model.of("search")]
    assert len(searched) == len(set(searched))
    cited = {source.id for source in briefing.sources}
    assert cited & {page.id for page in first.pages}
    assert "minus 20 degrees" in quotes(briefing)
    assert "Fares are known." in model.of("llm", "RoundReview")[1].input
    carried = await (await system.log(run)).kv.get("carried.1", Carried)
    assert [gap.question for gap in carried.open] == ["q2"]
    assert history.all(RoundDecided)[-1].reason == "No sub-question called for more reading."


async def test_a_question_without_evidence_stays_open_whatever_the_model_says(system, model):
    answer(model, "RoundReview", {"summary": "All is known.", "gaps": []})

    briefing = await system.research("Norvik", angles=["ferry crossing cost", "zeppelin moorings"])

    assert [gap.subject for gap in briefing.gaps if gap.kind == "open"] == ["zeppelin moorings"]


async def test_the_date_and_focus_reach_every_call(system, model):
    briefing = await system.research(focus="season passes for commuters")

    for step in ("ResearchPlan", "RoundReview", "BriefingDraft", "StatementRulings"):
        prompt = model.of("llm", step)[0].input
        assert "Focus: season passes for commuters" in prompt
        assert f"Today: {briefing.date}" in prompt


async def test_a_hundred_proposed_questions_are_capped(system, model):
    topics = [f"Norvik ferry crossing cost reliable electric route {n}?" for n in range(100)]
    answer(model, "ResearchPlan", {"questions": [{"question": text} for text in topics[:60]]})

    briefing = await system.research(depth="quick")

    assert len(briefing.coverage) == 8


async def test_a_plan_that_misses_the_topic_cannot_sink_the_run(system, model):
    answer(model, "ResearchPlan", {"questions": [{"question": "How is rhubarb forced?"}]})

    await system.research(TOPIC, depth="quick")

    assert "14 euros" in model.of("llm", "BriefingDraft")[0].input


async def test_a_reading_that_keeps_nothing_real_leaves_the_passages_to_ranking(system, model):
    answer(model, "RoundReview", {"keep": [0, -1, 999], "gaps": []})

    assert "14 euros" in quotes(await system.research(rounds=2))


async def test_a_second_round_goes_back_into_a_document_that_is_held(system, model, tmp_path):
    hidden = "Concessionary tickets are 5 euros."
    notes = (f"The Norvik ferry crossing on day {n} was calm and cost little." for n in range(2000))
    (file := tmp_path / "log.txt").write_text("\n\n".join([*notes, hidden]))
    gap = {"question": 1, "lookups": [{"words": "concessionary tickets"}]}
    answer(model, "RoundReview", {"keep": [1], "gaps": [gap]})

    await system.research(
        "Norvik ferry crossing cost", documents=file, sources="documents", rounds=2
    )

    assert hidden not in model.of("llm", "RoundReview")[0].input
    assert hidden in model.of("llm", "BriefingDraft")[0].input


async def test_the_cap_on_a_page_holds(system, model, setenv, tmp_path):
    setenv(tokens_per_page=500)
    notes = (f"The Norvik ferry crossing on day {n} was calm and cost little." for n in range(300))
    (file := tmp_path / "log.txt").write_text("\n\n".join(notes))

    await system.research(documents=file, sources="documents", depth="quick")

    assert 10 < model.of("llm", "BriefingDraft")[0].input.count("was calm") < 500 / 15


async def test_without_a_model_a_hit_that_was_passed_over_is_read_in_a_later_round(
    system, closed_web
):
    for n in range(2):
        text = f"Quillon tram {n} has brass bells."
        closed_web.corpus.put(document(f"tram{n}", f"Depot notes {n}", text))

    async def find_nothing_after_round_one(request):
        if request.kind == "page":
            closed_web.corpus.search = lambda query, limit: []

    closed_web.meter.intercept = find_nothing_after_round_one
    briefing = await system.research(
        "Quillon tram brass bells maker foundry price weight", max_sources=1, rounds=2
    )

    assert "tram 0" in quotes(briefing) and "tram 1" in quotes(briefing)
