import httpx
import pytest
from aiohttp import web
from standardwebhooks import Webhook

from benchmarks.support.servers import until
from briefwire.errors import Failure, Transient, UsageError
from briefwire.schemas import ResearchEnded
from briefwire.settings import load
from briefwire.web import webhooks
from tests.support.gateway import SECRET


@pytest.fixture
async def receiver(serve):
    """Answers with each of its `statuses` in turn, then 204."""

    class Receiver:
        def __init__(self):
            self.statuses, self.got = [], []

        async def take(self, request):
            self.got.append((await request.read(), dict(request.headers)))
            status = self.statuses.pop(0) if self.statuses else 204
            return web.Response(status=status, headers={"Location": "/hook-secret"})

    app, receiver = web.Application(), Receiver()
    app.router.add_post("/hook-secret", receiver.take)
    receiver.url = f"{await serve(app)}/hook-secret"
    return receiver


async def ended_run(system, http, url):
    run = await http.start(id="order-7", callback_url=url)
    await (await system.log(run)).publish(ResearchEnded(status="failed", reason="a test"))
    return run


async def settled(http, run):
    async def outcome():
        callback = (await http.status(run))["callback"]
        return callback["status"] != "pending" and callback

    return await until(outcome)


async def test_the_library_verifies_a_callback_that_outlives_its_gateway(
    system, gateway, receiver, setenv
):
    setenv(webhook_secret=SECRET, shutdown_timeout=5)
    receiver.statuses = [503]
    http, first = await gateway(), await system.start(["gateway"])
    await system.start()
    run = await http.start(id="order-7", callback_url=receiver.url)
    await until(lambda: receiver.got)
    await first.aclose()
    await system.start(["gateway"])

    assert await settled(http, run) == {"status": "delivered", "attempts": 2, "problem": ""}
    refused, taken = (Webhook(SECRET).verify(*message) for message in receiver.got)
    assert refused == taken and len({headers["webhook-id"] for _, headers in receiver.got}) == 1
    assert (taken["type"], taken["data"]["id"]) == ("research.ended", "order-7")
    assert (await http.get(taken["data"]["report"])).json()["status"] == taken["data"]["status"]


@pytest.mark.parametrize(("statuses", "attempts"), [([410], 1), ([307], 1), ([500] * 9, 3)])
async def test_a_refusal_a_redirect_or_the_schedules_end_stops_the_attempts(
    system, gateway, receiver, monkeypatch, statuses, attempts
):
    monkeypatch.setattr(webhooks, "_DELAYS", (0.01, 0.01))
    receiver.statuses, http = list(statuses), await gateway()
    await system.start(["gateway"])

    callback = await settled(http, await ended_run(system, http, receiver.url))

    assert (callback["status"], callback["attempts"]) == ("failed", attempts)
    assert len(receiver.got) == attempts and str(statuses[0]) in callback["problem"]


async def test_a_private_address_is_not_called_and_is_named_nowhere(
    system, gateway, receiver, monkeypatch
):
    monkeypatch.delenv("BRIEFWIRE_ALLOW_HOSTS")
    http = await gateway()
    await system.start(["gateway"])

    callback = await settled(http, await ended_run(system, http, receiver.url))

    assert (callback["status"], receiver.got) == ("failed", [])
    assert "BRIEFWIRE_ALLOW_HOSTS" in callback["problem"] and "127." not in callback["problem"]


async def test_an_address_that_cannot_be_one_fails_for_good():
    async with httpx.AsyncClient() as client:
        for url in ("http://127.0.0.1:port/", "http://127.0.0.1/\x00"):
            with pytest.raises(Failure) as caught:
                await webhooks.send(client, url, b"{}", id="1", secret=None)
            assert not isinstance(caught.value, Transient), url


def test_a_secret_that_is_not_base64_is_refused_without_being_shown(setenv):
    setenv(webhook_secret="open sesame!")
    with pytest.raises(UsageError, match="BRIEFWIRE_WEBHOOK_SECRET: must be base64") as caught:
        load(webhooks.WebhookSettings)
    assert "sesame" not in str(caught.value)
