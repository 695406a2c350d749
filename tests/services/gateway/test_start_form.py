"""What the form takes, and what it refuses before there is a run."""

import pytest
from playwright.async_api import expect

from benchmarks.support.corpus import TOPIC
from benchmarks.support.servers import until
from briefwire.bus.heartbeats import Heartbeats
from briefwire.bus.subjects import SHARED
from briefwire.services.reporter.assessment import FORM_FIELDS
from tests.services.gateway.test_browser import forgive
from tests.support.research import briefing_of

PLAYBOOK = """name = "vendor"
inputs.service = { required = true }
[[angles]]
name = "Cost of {service}"
question = "What does a {service} from {topic} cost?"
"""


async def open_form(gateway, visit, models):
    """Once the workers have said which models they use."""
    http = await gateway()

    async def known():
        return models in (await http.get("/")).text

    await until(known)
    return await visit(str(http.base_url))


async def start(page):
    await page.get_by_role("button", name="Start research").click()


async def test_sub_questions_are_taken_whole_and_a_plan_needs_one(system, gateway, visit):
    asked = ["Is a 2:1 ratio used?", "Fares: what does a child pay?"]
    await system.start()
    page = (tab := await visit(str((await gateway()).base_url))).page
    await page.get_by_label("Topic", exact=True).fill(TOPIC)
    await page.get_by_text("More options").click()
    await page.get_by_label("Your own sub-questions").fill("\n".join(asked))
    await page.get_by_label("Let me review the plan first").check()
    await start(page)

    await expect(page.get_by_label("Sub-question", exact=True)).to_have_text(asked)
    for _ in asked:
        await page.get_by_label("Remove this sub-question").first.click()
    await page.get_by_role("button", name="Approve and search").click()
    await expect(page.get_by_role("alert")).to_contain_text("a plan needs at least one")
    forgive(tab, 422)


async def test_dollars_are_refused_at_once_for_a_model_without_a_price(
    system, model, gateway, visit, look, monkeypatch
):
    await system.start()
    monkeypatch.delenv("BRIEFWIRE_MODEL")  # The gateway has no model of its own.
    page = (tab := await open_form(gateway, visit, "openai/stand-in")).page
    await page.get_by_label("Topic", exact=True).fill(TOPIC)
    await page.get_by_text("More options").click()
    await page.get_by_label("Budget in dollars").fill("2")
    await start(page)

    refusal = "Budget in dollars: the price of openai/stand-in is unknown"
    await expect(page.get_by_role("alert")).to_contain_text(refusal)
    await expect(page.get_by_label("Topic", exact=True)).to_have_value(TOPIC)
    await look(tab, "unpriced")
    assert await system.client.runs() == []
    forgive(tab, 422)


@pytest.mark.parametrize(
    ("path", "more"), [("/webhook/research", {}), ("/api/watches", {"cron": "0 6 * * 1"})]
)
async def test_and_so_they_are_by_the_api(system, model, gateway, path, more):
    await system.start()
    await until(Heartbeats(system.bus, SHARED).models)

    refused = await (await gateway()).post(path, json={"topic": TOPIC, "budget_usd": 2, **more})

    assert refused.status_code == 422 and "price of openai/stand-in is unknown" in refused.text
    assert await system.client.runs() == []


async def test_dollars_are_taken_for_a_model_with_a_price(system, model, gateway, visit, setenv):
    setenv(model_price="0.5,2")
    await system.start()
    page = (await open_form(gateway, visit, "openai/stand-in")).page
    await page.get_by_label("Topic", exact=True).fill(TOPIC)
    await page.get_by_text("More options").click()
    await page.get_by_label("Budget in dollars").fill("2")
    await page.get_by_label("Let me review the plan first").check()
    await start(page)

    await expect(page.locator("#stage")).to_have_text("Waiting for your review")


async def test_competitors_are_studied_from_the_form(system, gateway, visit, look):
    await system.start()
    page = (tab := await open_form(gateway, visit, "Briefings of exact quotes")).page
    await page.get_by_text("Competitors and playbooks").click()
    await page.get_by_label("Study a company's competitors").check()
    await start(page)
    await expect(page.get_by_role("alert")).to_contain_text("Company: is needed")
    await page.get_by_label("Company", exact=True).fill("Norvik")
    await start(page)
    await expect(page.get_by_role("alert")).to_contain_text("Its competitors: no model is set")
    await look(tab, "competitors")
    await page.get_by_label("Its competitors").fill("Fjordline, Skagen")
    await start(page)

    await expect(page.locator("h1")).to_have_text("Competitors of Norvik")
    await expect(page.locator("#questions")).to_contain_text("Skagen: ")
    forgive(tab, 422)


async def test_a_playbook_of_ones_own_is_followed(system, gateway, visit, look):
    await system.start()
    page = (tab := await visit(str((await gateway()).base_url))).page
    await page.get_by_label("Topic", exact=True).fill("Norvik")
    await page.get_by_text("Competitors and playbooks").click()
    await page.get_by_label("Follow a playbook of my own").check()
    file = {"name": "own.toml", "mimeType": "text/plain", "buffer": PLAYBOOK.encode("utf-16")}
    await page.get_by_label("Playbook file").set_input_files(file)
    await start(page)
    await expect(page.get_by_role("alert")).to_contain_text("the playbook needs service")
    await look(tab, "playbook")
    await page.get_by_label("Its inputs").fill("service = ferry crossing")
    await start(page)

    await expect(page.locator("#questions h3")).to_have_text(["Cost of ferry crossing"])
    forgive(tab, 422)


async def test_advice_names_fields_that_the_form_has(system, gateway):
    await system.start()
    form = (await (await gateway()).get("/")).text

    assert [label for label in FORM_FIELDS.values() if f">{label}" not in form] == []
    advice = briefing_of(ending="timed_out").process.review.remedy
    assert "In the browser: “Time limit”. On the command line: --timeout." in advice


async def test_a_faulty_playbook_is_refused_by_its_cause(gateway):
    http = await gateway()
    for text, inputs, cause in [
        ("", "", "playbook_file: choose"),
        ("[inputs", "", "own.toml is not TOML"),
        ("a = " + "[" * 5000, "", "own.toml is not TOML"),
        ("#" * 300_000, "", "over the limit of 256 KB"),
        ('name = "x"', "", "in own.toml, angles: is needed"),
        (PLAYBOOK, "service", "inputs: write each as NAME=VALUE"),
    ]:
        files = {"playbook_file": ("own.toml" if text else "", text.encode())}
        form = {"topic": "Norvik", "playbook": "file", "inputs": inputs}
        reply = await http.post("/runs", data=form, files=files)
        assert (reply.status_code, cause in reply.json()["error"]) == (422, True), reply.text
