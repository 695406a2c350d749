"""The page of a run that has ended."""

import lxml.html
from playwright.async_api import expect

from benchmarks.support import answered_briefings as answered
from benchmarks.support.corpus import TOPIC
from benchmarks.support.extreme_briefings import saturated_quotes
from briefwire.schemas.briefing import statement_ids
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.services.gateway import run_result, run_view
from tests.support.published import publish
from tests.support.rendered import words


async def test_the_page_opens_with_the_answer_whose_citations_lead_to_their_quotes(
    system, gateway, visit, look
):
    http, run = await gateway(), await publish(system, answered.comparison())
    tab = await visit(f"{http.base_url}/runs/{run}")
    page = tab.page
    await expect(page.locator(".dateline > :first-child")).to_have_text("Only partly answered")
    await expect(page.get_by_text("nearly twice as much")).to_be_in_viewport()
    await expect(page.locator("#answer")).to_contain_text("Its results give only 2025.")
    await expect(page.locator("#answer")).to_contain_text("voltara-2025-annual-report.pdf")
    await expect(page.get_by_text("Pages read")).to_have_count(0)
    await look(tab, "run-answered")
    await page.locator(".cite").first.click()
    await expect(page.locator("#quote-1 table")).to_be_in_viewport()


async def test_the_page_of_a_run_that_did_not_answer_says_so_first(system, gateway, visit, look):
    http, run = await gateway(), await publish(system, answered.unanswered())
    tab = await visit(f"{http.base_url}/runs/{run}")
    await expect(tab.page.locator(".dateline > :first-child")).to_have_text("Not answered")
    await expect(tab.page.get_by_text("No study runs beyond three winters.")).to_be_in_viewport()
    await look(tab, "run-unanswered")


async def test_with_no_model_questions_are_only_matched_and_no_quote_is_shown_twice(
    system, gateway, monkeypatch
):
    found = await system.research()
    first = statement_ids(found.sections[0].blocks[0])
    shown = found.model_copy(update={"edition": 2, "answer": first})
    monkeypatch.setattr(run_view, "result_of", lambda _: run_result.result_of(shown))
    page = lxml.html.fromstring((await (await gateway()).get(f"/runs/{found.run}")).text)

    quote = next(statement.text for statement in found.statements if statement.id == first[0])
    assert words(page).count(quote) == 1
    chips = set(map(words, page.get_element_by_id("questions").find_class("chip")))
    assert chips and chips <= {"Strong match", "Fair match", "Weak match", "Open"}


async def test_markup_in_an_answer_stays_text(system, gateway):
    run = await publish(system, saturated_quotes("<img src=x>"))
    page = (await (await gateway()).get(f"/runs/{run}")).text
    assert "&lt;img src=x&gt;" in page and "<img" not in page


async def test_a_lookup_can_be_chosen_on_the_start_page(system, gateway, visit):
    page = (await visit(str((await gateway()).base_url))).page
    await page.locator("[name=topic]").fill(TOPIC)
    await page.get_by_text("More options").click()
    await page.get_by_label("Layout").select_option(label="Lookup: just the answer")
    await page.get_by_role("button", name="Start research").click()
    await page.wait_for_url("**/runs/*")
    log = await system.log(page.url.rpartition("/")[2])
    assert (await log.get(ResearchRequested)).request.category == "answer"
