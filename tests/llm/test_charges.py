"""What one call is charged, and the bound that is put on it beforehand."""

import json

import pytest

from benchmarks.support.corpus import FILLER
from briefwire.errors import BudgetSpent, Unanswered
from briefwire.llm import litellm_import
from briefwire.llm.metering import SCHEMA_TOKENS, most_tokens
from briefwire.llm.replies import strict_schema
from briefwire.llm.requests import schema_note
from briefwire.schemas.limits import Budget
from briefwire.services.planner.prompts import ResearchPlan
from briefwire.services.reporter.writing.replies import BriefingDraft
from briefwire.services.synthesizer.prompts import RoundReview
from tests.support.model_server import OLLAMA, OPENROUTER, PROMPT, Answer, Error, hang


@pytest.mark.parametrize(
    ("settings", "reported", "prices"),
    [
        ({"model": "openai/gpt-4o-mini"}, {}, (0.15e-6, 0.6e-6)),
        ({"model": "openai/gpt-4o-mini", "model_price": "2,10"}, {}, (2e-6, 10e-6)),
        ({"model": OPENROUTER, "model_price": "2,10"}, {"cost": -1}, (2e-6, 10e-6)),
        ({"model": OLLAMA}, {}, (0, 0)),
    ],
)
async def test_cost_follows_the_known_price(settings, reported, prices, server, worker, setenv):
    setenv(**settings)
    server.usage = reported
    models = (await worker()).models()

    await models.ask("a", "large", PROMPT, Answer, max_tokens=100)

    assert models.allowance.spent.usd == pytest.approx(server.charged(*prices))
    assert "provider" not in server.seen[0].body


async def test_tokens_that_the_server_does_not_count_are_estimated(server, worker):
    server.usage = dict.fromkeys(["prompt_tokens", "completion_tokens", "total_tokens"], 0)
    models = (await worker()).models()

    await models.ask("a", "large", PROMPT, Answer, max_tokens=100)

    assert models.allowance.spent.tokens > server.seen[0].reply_tokens


async def test_a_call_that_timed_out_is_charged_in_full(server, worker, setenv):
    setenv(model_timeout=0.2)
    server.answer = hang
    models = (await worker()).models()

    with pytest.raises(Unanswered):
        await models.ask("a", "large", PROMPT, Answer, max_tokens=5000)
    assert models.allowance.spent.tokens >= max(server.charged(), 2 * 5000)


@pytest.mark.parametrize("error", [Error(500, "Boom"), Error(400, "No temperature. Boom")], ids=str)
async def test_a_failure_that_spends_the_allowance_is_still_named(error, server, worker):
    server.script(error)

    with pytest.raises(BudgetSpent, match=r"Boom.*did not cover another try"):
        await (await worker()).ask(budget=Budget(tokens=850))
    assert len(server.seen) == 1


@pytest.mark.parametrize("budget", [Budget(tokens=1450), Budget(tokens=9999, usd=0.0095)], ids=str)
async def test_a_reply_gets_the_room_that_can_be_paid_for(budget, server, worker, setenv):
    setenv(model_price="2,10")
    started = await worker()

    assert await started.ask(max_tokens=1000, budget=budget) == "blue"
    with pytest.raises(BudgetSpent):
        await started.ask(max_tokens=2000, budget=budget)
    (seen,) = server.seen
    assert 800 < seen.max_tokens < 850


async def real_tokens(text):
    return len((await litellm_import.litellm()).encode(model="gpt-4", text=text))


@pytest.mark.parametrize(
    "text",
    [
        FILLER,
        "Die Fährgesellschaft veröffentlicht ihre Pünktlichkeitsstatistik vierteljährlich. ",
        "Паромы выполнили почти все рейсы в первый год работы. ",
        "电动渡轮在第一年完成了绝大多数航次，比柴油船更可靠。",
        "Những chiếc phà điện đã hoàn thành hầu hết các chuyến đi. ",
        "| 2026-03-02 | 14.50 | 0.973 | -31 |\n",
        json.dumps({"retryAfterMs": [1, 22], "url": "https://example.org/a_b?c=%20"}),
    ],
    ids=["English", "German", "Russian", "Chinese", "Vietnamese", "table", "code"],
)
async def test_the_bound_is_above_a_real_tokenizers_count(text):
    assert await real_tokens(text * 50) <= most_tokens(text * 50)


async def test_the_largest_schemas_fit_the_room_kept_for_them():
    for reply in (ResearchPlan, RoundReview, BriefingDraft):
        assert await real_tokens(schema_note(strict_schema(reply))) <= SCHEMA_TOKENS
