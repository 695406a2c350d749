"""The real gateway on loopback, in the test's own process."""

import contextlib

import httpx
import pytest

from benchmarks.support.corpus import TOPIC
from benchmarks.support.gateway import server_sent
from benchmarks.support.servers import until
from briefwire.runtime.http_server import bound, serving
from briefwire.services.gateway.access import Access
from briefwire.services.gateway.app import create_app
from briefwire.settings import load, load_settings
from briefwire.telemetry.probes import Probes

SECRET = "whsec_c2lnbmluZy1rZXktZm9yLXRlc3RzLW9ubHk="


class Caller(httpx.AsyncClient):
    """A client of one gateway. `await caller.stop()` stops the gateway."""

    async def start(self, topic=TOPIC, **fields):
        response = await self.post("/api/runs", json={"topic": topic, **fields})
        assert response.status_code == 202, response.text
        return response.json()["run"]

    async def status(self, run):
        return (await self.get(f"/api/runs/{run}")).json()

    async def until(self, run, field):
        async def reached():
            status = await self.status(run)
            return status[field] and status

        return await until(reached)

    async def events(self, run, after=None):
        headers = {"Last-Event-ID": str(after)} if after else {}
        async with self.stream("GET", f"/api/runs/{run}/events", headers=headers) as response:
            return [sent async for sent in server_sent(response.aiter_lines())]


@pytest.fixture
async def gateway(bus):
    """`await gateway()` starts one with the settings as they are then, and gives a `Caller`."""

    async def start(port=0):
        settings, access = load_settings(), load(Access)
        app = create_app(settings, access, bus, Probes(settings, "gateway").respond)
        running = await closing.enter_async_context(contextlib.AsyncExitStack())
        listener = running.enter_context(bound("127.0.0.1", port))
        url = await running.enter_async_context(serving(app, listener))
        caller = await closing.enter_async_context(Caller(base_url=url, timeout=60, verify=False))
        caller.stop = running.aclose
        return caller

    async with contextlib.AsyncExitStack() as closing:
        yield start
