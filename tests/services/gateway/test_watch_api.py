import httpx
import pytest

from benchmarks.support.corpus import TOPIC
from briefwire.runtime.http_server import bound, serving
from briefwire.services.gateway.access import Access
from briefwire.services.gateway.app import create_app
from briefwire.settings import load, load_settings
from tests.support.browser import PHONE
from tests.support.watches import FARE

HOOK = "https://hooks.example.com/hush"


@pytest.fixture
def token():
    return ""


@pytest.fixture
async def http(desk, setenv, token):
    setenv(api_token=token)
    app = create_app(load_settings(), load(Access), desk.bus, None)
    headers = {"authorization": f"Bearer {token}"} if token else {}
    with bound("127.0.0.1", 0) as listener:
        async with (
            serving(app, listener) as url,
            httpx.AsyncClient(base_url=url, headers=headers) as client,
        ):
            yield client


async def test_a_watch_is_added_refreshed_and_removed(http, desk):
    upload = await http.post("/api/uploads", files={"files": ("fares.txt", b"It costs 14 euros.")})
    fields = {"topic": TOPIC, "recency": "2w", "documents": upload.json()["documents"]}
    added = await http.post("/api/watches", json={**fields, "cron": "@daily", "notify": HOOK})
    path = added.headers["location"]
    assert (added.status_code, added.json()["documents"]) == (201, 1)

    runs = [(await http.post(f"{path}/refresh")).json()["run"] for _ in range(2)]
    await desk.finish(
        (await desk.refresher.watches.get(added.json()["id"])).running, changes=[FARE]
    )
    await desk.refresher.advance(added.json()["id"])

    one, listed = await http.get(path), await http.get("/api/watches")
    (refresh,) = one.json()["history"]
    assert runs == [refresh["run"]] * 2 and refresh["changes"] == {"changed": 1}
    assert [request.recency for request in await desk.requests()] == [14]
    assert listed.json() == {"watches": [one.json()]}
    assert "hush" not in added.text + one.text + (await http.get(path[len("/api") :])).text

    assert [(await http.delete(path)).status_code for _ in range(2)] == [204, 404]
    assert (await http.get("/api/watches/*")).status_code == 404


async def test_a_bad_watch_is_refused_by_its_field(http):
    faults = {
        "cron": "61 * * * *",
        "timezone": "Mars/Olympus",
        "notify": ["hush"],
        "documents": "0" * 32,
        "sources": ["nowhere"],
        "callback_url": HOOK,
    }
    for field, value in faults.items():
        reply = await http.post("/api/watches", json={"topic": TOPIC, field: value})
        assert (reply.status_code, reply.json()["field"]) == (422, field)
        assert "hush" not in reply.text
    assert (await http.get("/api/watches")).json() == {"watches": []}


@pytest.mark.parametrize("token", ["open-sesame"])
async def test_a_feeds_key_opens_that_feed_and_nothing_else(http, desk):
    watch, other = await desk.add(), await desk.add("another topic")
    await desk.refresh(watch, changes=(FARE,))
    path = (await http.get(f"/api/watches/{watch.id}")).json()["feed"]
    del http.headers["authorization"]

    feed = await http.get(path)

    assert feed.headers["content-type"] == "application/atom+xml" and "16 euros" in feed.text
    assert (await http.get(path.replace(watch.id, other.id))).status_code == 404
    assert (await http.get(f"/api/watches/{watch.id}")).status_code == 401


async def test_a_watch_is_kept_in_the_browser(http, desk, visit):
    tab = await visit(f"{http.base_url}/watches", **PHONE)
    page = tab.page
    await page.get_by_label("Topic", exact=True).fill(TOPIC)
    await page.get_by_label("Time zone").fill("Europe/Olso")
    await page.get_by_role("button", name="Add the watch").click()
    await page.get_by_text("did you mean Europe/Oslo?").wait_for()
    assert "422" in tab.problems.pop() and not await tab.scrolls_sideways()

    await page.get_by_label("Time zone").fill("Europe/Oslo")
    await page.get_by_role("button", name="Add the watch").click()
    await page.get_by_role("link", name="Follow the run").wait_for()
    (watch,) = await desk.refresher.watches.all()
    await desk.finish(watch.running, changes=[FARE.model_copy(update={"title": "<b>Fares</b>"})])
    await desk.refresher.advance(watch.id)
    await page.reload()
    assert await page.locator("del, ins").all_inner_texts() == ["14", "16"]
    assert await page.locator("article a").inner_text() == "<b>Fares</b>"
    assert not await tab.scrolls_sideways()

    await page.get_by_text("Remove", exact=True).click()
    await page.get_by_role("button", name="Remove for good").click()
    await page.get_by_text("Nothing is watched yet.").wait_for()
