"""A real Chromium."""

import os
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest
from playwright.async_api import Page, async_playwright

WIDE = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}

_GET_CHROMIUM = Path(__file__).parents[2] / "scripts" / "get-chromium"
_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
# Taken before any test hides the proxy settings that a download may need.
_ENVIRONMENT = dict(os.environ)


@dataclass
class Tab:
    page: Page
    requests: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Script errors, policy violations and dialogs. Any that are left fail the test."""

    def watch(self):
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.problems.append(m.text))
        self.page.on("dialog", self._dismiss)

    async def _dismiss(self, dialog):
        self.problems.append(f"dialog: {dialog.message}")
        await dialog.dismiss()

    async def scrolls_sideways(self):
        root = "document.documentElement"
        return await self.page.evaluate(f"{root}.scrollWidth > {root}.clientWidth")


@cache
def _find_chromium():
    return subprocess.run([_GET_CHROMIUM], capture_output=True, text=True, env=_ENVIRONMENT)


@pytest.fixture
async def visit():
    """`await visit(url, **options)` gives a `Tab`; the options are those of a browser context."""
    found = _find_chromium()
    if found.returncode:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up(found.stderr.strip().rpartition("\n")[2])
    tabs = []

    async def open_tab(url, **options):
        context = await browser.new_context(**WIDE | options)
        tab = Tab(await context.new_page())
        tabs.append(tab)
        tab.watch()
        await tab.page.goto(url)
        return tab

    async with async_playwright() as playwright:
        path = found.stdout.strip()
        browser = await playwright.chromium.launch(executable_path=path, args=[_LOOPBACK_ONLY])
        yield open_tab
        await browser.close()
    assert [problem for tab in tabs for problem in tab.problems] == []


@pytest.fixture
def look():
    """Checks that the page fits a phone. With SCREENSHOTS set to a folder, saves its pictures."""

    async def check(tab, name):
        for size, options in (("narrow", PHONE), ("wide", WIDE)):
            await tab.page.set_viewport_size(options["viewport"])
            assert not await tab.scrolls_sideways(), name
            for scheme in ("dark", "light") if (folder := os.environ.get("SCREENSHOTS")) else ():
                await tab.page.emulate_media(color_scheme=scheme)
                path = Path(folder, f"{name}-{size}-{scheme}.png")
                await tab.page.screenshot(path=path, full_page=True)

    return check
