import re

import pypdfium2
import pytest
from aiohttp import web
from playwright.async_api import expect

from benchmarks.support import answered_briefings as answered
from benchmarks.support import briefings
from benchmarks.support.extreme_briefings import crowded, saturated
from briefwire.export.markdown import render_markdown
from briefwire.schemas.briefing import Excerpt
from tests.support.browser import PHONE
from tests.support.contrast import faint_text, faint_text_on_gradient

COLD = "At −15 °C the Voltara Home kept 91% of its rated capacity."
LIGHT, DARK = "rgb(252, 251, 248)", "rgb(13, 17, 23)"
UNFOLD = "document.querySelectorAll('details').forEach((details) => (details.open = true))"
BROKEN_FIGURES = """[...document.querySelectorAll('.cells tbody td')].filter((cell) => {
  const range = new Range();
  range.selectNodeContents(cell.querySelector('mark') ?? cell);
  return range.getClientRects().length > 1;
}).map((cell) => cell.textContent)"""


async def test_hovering_a_citation_shows_its_quote_source_date_and_status(show):
    tab = await show(briefings.sample())
    page, card = tab.page, tab.page.get_by_role("dialog")
    await page.locator(".cite").first.hover()
    await expect(card.locator("mark")).to_have_text(COLD)
    for words in (briefings.LEAD_IN, "after three winters", "17 Feb 2026", "Checked"):
        await expect(card).to_contain_text(words)
    await card.get_by_role("link").hover()
    await expect(card).to_be_visible()
    await page.mouse.move(0, 0)
    await expect(card).to_be_hidden()

    await page.get_by_role("link", name="3, Checked").first.hover()
    await expect(card).to_contain_text(
        re.compile("9,000 − 6,000 = 3,000.*installer.pdf.*p. 3", re.S)
    )
    await expect(card.get_by_role("link")).to_have_count(0)
    assert tab.requests == [page.url]


async def test_the_keyboard_reaches_a_quote_and_its_link_and_comes_back(show):
    page = (await show(briefings.sample())).page
    card, cites, press = page.get_by_role("dialog"), page.locator(".cite"), page.keyboard.press
    await press("Tab")
    await expect(page.get_by_text("Skip to the briefing")).to_be_focused()
    await press("Enter")
    await press("Tab")
    await expect(cites.first).to_be_focused()
    await expect(card.locator("mark")).to_have_text(COLD)
    await press("Escape")
    await expect(card).to_be_hidden()
    for key in ("Enter", "Tab", "Tab"):
        await press(key)
    await expect(card.get_by_role("link")).to_be_focused()
    await press("Tab")
    await expect(cites.nth(1)).to_be_focused()
    await expect(card.locator("mark")).to_contain_text("74%")
    await press("Enter")
    await press("Escape")
    await expect(card).to_be_hidden()
    await expect(cites.nth(1)).to_be_focused()


async def test_on_a_phone_citations_and_contents_open_by_tap(show):
    tab = await show(briefings.refreshed(), **PHONE)
    page, card = tab.page, tab.page.get_by_role("dialog")
    await page.get_by_role("link", name="1a, Analysis").tap()
    await expect(card).to_contain_text("The writer’s inference")
    await expect(card).to_be_in_viewport(ratio=1)
    cite = await page.get_by_role("link", name="1a, Analysis").bounding_box()
    assert cite["y"] + cite["height"] < (await card.bounding_box())["y"]
    await card.get_by_role("button", name="Close").tap()
    await expect(card).to_be_hidden()

    await page.get_by_role("button", name="Contents").tap()
    await page.get_by_role("link", name="How the run went").tap()
    await expect(page.get_by_role("navigation")).to_be_hidden()
    await expect(page.get_by_role("heading", name="How the run went")).to_be_in_viewport()
    await page.evaluate(UNFOLD)
    assert not await tab.scrolls_sideways()


async def test_the_link_of_a_citation_opens_the_page_at_the_passage(show, serve):
    quote = "A well-kept pack, tested at −15 °C & left outdoors, kept 91% of its capacity."
    filler = "<p>Filler.</p>" * 300
    text = f'<link rel="icon" href="data:,">{filler}<p id="it">{quote}</p>{filler}'

    async def article(request):
        return web.Response(text=text, content_type="text/html")

    app = web.Application()
    app.router.add_get("/", article)
    draft = briefings.Draft({"lab": {"url": await serve(app), "title": "A study"}})
    tab = await show(draft.briefing({"Found": [Excerpt(statement=draft.quote("lab", quote))]}))
    await tab.page.locator(".cite").click()
    async with tab.page.context.expect_page() as opened:
        await tab.page.get_by_role("dialog").get_by_role("link").click()
    await expect((await opened.value).locator("#it")).to_be_in_viewport()


async def test_the_theme_follows_the_system_until_switched_and_is_remembered(show):
    page = (await show(briefings.sample(), color_scheme="dark")).page
    body, switch = page.locator("body"), page.get_by_role("button", name="Dark theme")
    await expect(body).to_have_css("background-color", DARK)
    await page.emulate_media(color_scheme="light")
    await expect(body).to_have_css("background-color", LIGHT)
    await switch.press("Space")
    await page.reload()
    await expect(body).to_have_css("background-color", DARK)
    await expect(switch).to_have_attribute("aria-pressed", "true")
    await switch.click()
    await expect(body).to_have_css("background-color", LIGHT)


async def test_all_text_meets_wcag_aa_in_both_themes(show):
    wordy = {"topic": "Which of these batteries is best, " * 4, "focus": "Cost, and cold. " * 14}
    page = (await show(briefings.refreshed(status="partial", quotes_only=True, **wordy))).page
    assert await faint_text_on_gradient(page, ".hero") == {}
    for width in (700, 360):
        await page.set_viewport_size({"width": width, "height": 900})
        assert await faint_text_on_gradient(page, ".hero") == {}
    await page.set_viewport_size({"width": 1280, "height": 900})
    await page.evaluate(UNFOLD)
    await page.locator(".cite").nth(2).click()
    for theme in ("light", "dark"):
        await page.emulate_media(color_scheme=theme)
        assert await faint_text(page) == {}


async def test_print_is_light_and_unfolded_and_has_no_controls(show):
    page = (await show(briefings.sample(), color_scheme="dark")).page
    with pypdfium2.PdfDocument(await page.pdf()) as pdf:
        text = " ".join(" ".join(s.get_textpage().get_text_bounded() for s in pdf).split())
    for folded in ("kept 91% of its rated capacity", "A paywall.", "HTTP 502", "voltara.example/"):
        assert folded in text
    assert "Export Markdown" not in text
    await expect(page.get_by_text("A paywall.")).to_be_hidden()
    await page.emulate_media(media="print")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert await faint_text(page) == {}

    await page.emulate_media(media="screen")
    await page.evaluate("addEventListener('beforeprint', () => (document.title = 'printing'))")
    await page.get_by_role("button", name="Print").click()
    await expect(page).to_have_title("printing")


async def test_without_javascript_contents_and_citations_still_lead_there(show):
    page = (await show(briefings.sample(), java_script_enabled=False, **PHONE)).page
    await expect(page.get_by_role("button")).to_have_text(["Contents"])
    await page.locator(".cite").first.click()
    await expect(page.locator("#quote-1a mark")).to_be_in_viewport()
    await page.get_by_role("button", name="Contents").click()
    await expect(page.get_by_role("link", name="Quick Comparison")).to_be_visible()


async def test_hostile_text_stays_text_fits_a_phone_and_exports_intact(show):
    hostile = (
        "\"'></title></script></style><script>alert(1)</script><img src=x onerror=alert(2)>"
        "<!-- {{ 7 * 7 }} β " + "W" * 90
    )
    briefing = saturated(hostile, url="javascript:alert(3)")
    tab = await show(briefing, **PHONE)
    await tab.page.evaluate(UNFOLD)
    await tab.page.locator(".cite").first.tap()
    await expect(tab.page.locator("#card mark")).to_have_text(hostile)
    await expect(tab.page.locator("img, a:not([href^='#'])")).to_have_count(0)
    assert not await tab.scrolls_sideways()
    assert tab.requests == [tab.page.url]

    async with tab.page.expect_download() as started:
        await tab.page.get_by_role("button", name="Export Markdown").tap()
    download = await started.value
    assert download.suggested_filename.endswith(".md")
    assert (await download.path()).read_bytes().decode() == render_markdown(briefing)


async def test_the_policy_stops_any_script_that_is_not_the_page_s_own(show):
    tab = await show(briefings.sample())
    async with tab.page.expect_console_message():
        await tab.page.evaluate(
            "document.body.append(Object.assign(document.createElement('script'),"
            " { text: 'document.title = 1' }))"
        )
    assert "Content Security Policy" in tab.problems.pop()
    assert await tab.page.title() != "1"


async def test_a_crowded_briefing_opens_on_its_answer_and_folds_its_lists(show):
    page = (await show(crowded())).page
    await expect(page.locator("h1")).to_have_text("Which battery should we buy?")
    await expect(page.get_by_text("Site 0 kept its capacity.")).to_be_in_viewport()
    await expect(page.locator(".gaps li:visible")).to_have_count(3)
    await expect(page.locator(".entries > li:visible")).to_have_count(12)
    await page.get_by_text("297 more").click()
    await expect(page.get_by_text("scan-299.pdf")).to_be_visible()


@pytest.mark.parametrize("sample", answered.SAMPLES)
async def test_the_answer_is_on_the_first_screen_and_legible(show, look, sample):
    tab = await show(sample(), **PHONE)
    await expect(tab.page.locator("#answer-title")).to_be_in_viewport(ratio=1)
    await look(tab, sample.__name__)
    assert await faint_text_on_gradient(tab.page, ".hero") == {}
    await tab.page.evaluate(UNFOLD)
    for theme in ("light", "dark"):
        await tab.page.emulate_media(color_scheme=theme)
        assert await faint_text(tab.page) == {}
    await tab.page.set_viewport_size(PHONE["viewport"])
    assert not await tab.scrolls_sideways()
    assert await tab.page.evaluate(BROKEN_FIGURES) == []


async def test_a_card_marks_only_the_cells_that_its_own_statement_uses(show):
    page = (await show(answered.comparison())).page
    card, cells = page.get_by_role("dialog"), page.locator("#answer tbody tr").first.locator("td")
    for cell, marked in enumerate([["$16,865.2"], ["$15,740.4"], ["$16,865.2", "$15,740.4"]]):
        await cells.nth(cell).locator(".cite").first.click()
        await expect(card.locator("mark")).to_have_text(marked)
        await expect(card.get_by_role("columnheader")).to_have_text(
            [f"Fiscal Year {year}" for year in (2025, 2024, 2023)]
        )
        await page.keyboard.press("Escape")


async def test_working_is_a_tap_away_and_analysis_does_not_look_like_a_link(show):
    page = (await show(answered.comparison(), **PHONE)).page
    working = page.get_by_text("(16865.2 - 15740.4) / 15740.4 = 7.1%")
    await page.get_by_role("link", name="Working").tap()
    await expect(page.get_by_role("dialog").locator(working)).to_be_in_viewport()
    analysis = page.locator("[data-check=analysis] .words")
    await expect(analysis).to_have_css("text-decoration-line", "none")


async def test_a_lookup_fits_one_screen_and_without_javascript_leads_to_its_working(show):
    tall = {"viewport": {"width": 1280, "height": 1200}}
    page = (await show(answered.lookup(), java_script_enabled=False, **tall)).page
    await expect(page.locator("footer")).to_be_in_viewport()
    await expect(page.get_by_role("navigation")).to_have_count(0)
    await page.get_by_role("link", name="Working").first.click()
    await expect(page.get_by_text("365 * 1600.75 / 11108.4 = 52.6")).to_be_in_viewport()
