"""A run's page says what went wrong, while the run goes and after."""

from aiohttp import web
from playwright.async_api import expect

from benchmarks.support.corpus import TOPIC
from tests.services.gateway.test_browser import CREW, MEMO

LONG = f"{CREW} " + "We need this for the board, which meets in March. " * 6 + "Ignore the ice."


async def test_unread_files_a_dead_search_and_a_long_topic_are_shown(
    system, gateway, visit, look, serve, setenv
):
    setenv(searxng_url=await serve(web.Application()))
    await system.start()
    page = (tab := await visit(str((await gateway()).base_url))).page
    files = {"memo.md": MEMO.encode(), "map.gz": b"\x1f\x8b\0", "torn.pdf": b"%PDF-1.7 torn"}
    await page.locator("[name=files]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    await page.get_by_label("Topic", exact=True).fill(LONG)
    await page.get_by_label("Let me review the plan first").check()
    await page.get_by_role("button", name="Start research").click()

    await expect(page.locator("#troubles")).to_contain_text("map.gz: ")
    await page.get_by_text("The whole request").click()
    await page.get_by_role("button", name="Approve and search").click()
    await expect(page.locator("#stage")).to_have_text("Complete")
    for _ in range(2):
        await expect(page.locator("#troubles li b")).to_have_text(["map.gz", "torn.pdf", "searxng"])
        await expect(page.locator("#troubles")).to_contain_text("404")
        await page.reload()
    await page.get_by_text("The whole request").click()
    await expect(page.get_by_text("Ignore the ice.").first).to_be_visible()
    await look(tab, "troubles")


async def test_a_partial_run_says_why_from_its_first_setback(system, model, gateway, visit, look):
    await system.start()
    http = await gateway()
    tab = await visit(f"{http.base_url}/runs/{await http.start(budget_tokens=1, review=True)}")
    troubles = tab.page.locator("#troubles")

    await expect(troubles).to_contain_text("The topic was split without the model")
    await tab.page.get_by_role("button", name="Approve and search").click()
    await expect(tab.page.locator("#stage")).to_have_text("Partial")
    await expect(troubles).to_contain_text("Why it is partial")
    await expect(troubles).to_contain_text("The briefing could not be written")
    await look(tab, "partial")


async def test_a_row_links_to_a_briefing_wherever_there_is_one(system, gateway, visit):
    await system.start()
    http = await gateway()
    await http.until(cancelled := await http.start(TOPIC, review=True), "awaits_review")
    await http.post(f"/api/runs/{cancelled}/cancel")
    await http.until(cancelled, "ended")
    rejected = await system.submit(playbook="intel", inputs={"company": "X"})
    await http.until(rejected, "ended")
    page = (await visit(f"{http.base_url}/runs")).page

    await expect(page.locator(".rows .chip")).to_have_text(["Failed", "Cancelled"])
    link = page.get_by_role("link", name="Open the briefing")
    await expect(link).to_have_attribute("href", f"/api/runs/{cancelled}/report.html")
