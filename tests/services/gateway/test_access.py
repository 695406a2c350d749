import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from standardwebhooks import Webhook

from benchmarks.support.gateway import TOKEN
from tests.support.gateway import SECRET

BODY = json.dumps({"topic": "Ferries"})
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def signed(body=BODY, id="message-1", age=0):
    moment = datetime.now(UTC) - timedelta(minutes=age)
    return {
        "webhook-id": id,
        "webhook-timestamp": str(int(moment.timestamp())),
        "webhook-signature": Webhook(SECRET).sign(id, moment, body),
    }


async def post(http, headers, path="/webhook/research"):
    return await http.post(path, content=BODY, headers=headers)


@pytest.fixture
async def locked(gateway, setenv):
    setenv(api_token=TOKEN, webhook_secret=SECRET)
    return await gateway()


async def test_without_a_token_no_other_site_can_drive_or_read_it(gateway):
    http = await gateway()
    own = str(http.base_url).rstrip("/")
    foreign = (
        {"Host": "rebound.example"},
        {"Host": "localhost.example:8000"},
        {"Host": "[oops"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": own, "Sec-Fetch-Site": "same-site"},
    )
    for headers in foreign:
        assert (await post(http, headers)).status_code == 403, headers
        assert (await http.get("/api/runs", headers=headers)).status_code == 403, headers
    for headers in ({}, {"Origin": own}, {"Host": "localhost:80"}, {"Host": "[::1]:8000"}):
        assert (await post(http, headers)).status_code == 202, headers
    assert (await http.get("/", headers={"Sec-Fetch-Site": "cross-site"})).status_code == 200


async def test_with_a_token_all_but_the_probes_and_sign_in_need_it(locked):
    documented = (await locked.get("/openapi.json", headers=BEARER)).json()["paths"]
    routes = [(m, re.sub(r"{\w+}", "x", path)) for path in documented for m in documented[path]]
    pages = [("get", path) for path in ("/", "/runs", "/runs/x/live", "/watches", "/openapi.json")]
    for method, path in [*routes, *pages, ("post", "/runs")]:
        for offered in ("", "Bearer wrong", f"Basic {TOKEN}", "Bearer é".encode()):
            reply = await locked.request(method, path, headers={"Authorization": offered})
            assert reply.status_code == (404 if path.startswith("/feeds/") else 401), path

    for path in ("/healthz", "/metrics", "/sign-in", "/assets/app.css"):
        assert (await locked.get(path, headers={"Host": "10.0.0.7"})).status_code == 200
    assert (await post(locked, BEARER | {"Host": "briefwire.example"})).status_code == 202


async def test_the_webhook_takes_a_signature_instead_and_a_replay_starts_nothing(locked):
    first = await post(locked, signed())
    replay = await post(locked, signed() | {"Idempotency-Key": "changed"})

    assert (first.status_code, replay.json()) == (202, first.json())
    assert (await post(locked, signed(id="message-2"))).json() != first.json()
    for wrong in (signed("{}"), signed(age=6), {"webhook-signature": "v1"}):
        assert (await post(locked, wrong)).status_code == 401
    assert (await post(locked, signed(), "/api/runs")).status_code == 401


async def test_a_cookie_works_on_any_replica_but_only_from_our_pages(locked, gateway, setenv):
    assert (await locked.post("/sign-in", data={"token": "wrong"})).status_code == 401
    reply = await locked.post("/sign-in", data={"token": TOKEN, "back": "//other.example"})
    cookie = reply.headers["set-cookie"]

    assert reply.headers["location"] == "/"
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and TOKEN not in cookie
    session, replica = {"Cookie": cookie.partition(";")[0]}, await gateway()
    own = {"Origin": str(replica.base_url).rstrip("/")}
    assert (await post(replica, session | own)).status_code == 202
    assert (await post(replica, session)).status_code == 403
    assert (await post(replica, session | {"Origin": "https://other.example"})).status_code == 403
    assert (await post(replica, {"Cookie": session["Cookie"][:-6]} | own)).status_code == 401

    setenv(api_token="a-new-token")
    assert (await (await gateway()).get("/api/runs", headers=session)).status_code == 401


async def test_signing_out_ends_a_copy_of_the_cookie_and_no_other_session(locked, gateway):
    replies = [await locked.post("/sign-in", data={"token": TOKEN}) for _ in range(2)]
    copy, other = ({"Cookie": r.headers["set-cookie"].partition(";")[0]} for r in replies)
    replica = await gateway()

    await locked.post("/sign-out", headers=copy | {"Sec-Fetch-Site": "same-origin"})

    assert (await replica.get("/api/runs", headers=copy)).status_code == 401
    assert (await replica.get("/api/runs", headers=other)).status_code == 200


async def test_behind_tls_the_cookie_is_secure(locked):
    proxied = {"Origin": "https://briefwire.example", "Sec-Fetch-Site": "same-origin"}
    reply = await locked.post("/sign-in", data={"token": TOKEN}, headers=proxied)
    assert "Secure" in reply.headers["set-cookie"]
