import ipaddress
import os
import socket

import pytest
from aiohttp import web
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

OUTSIDE_SETTINGS = ("BRIEFWIRE_", "OPENROUTER_", "OPENAI_", "TAVILY_", "GITHUB_TOKEN", "REDDIT_")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """Hide the developer's keys, data and `.env`, and refuse connections beyond loopback."""
    for name in list(os.environ):
        if name.startswith(OUTSIDE_SETTINGS) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BRIEFWIRE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    connect = socket.socket.connect

    def connect_on_loopback(self, address):
        if isinstance(address, tuple) and address[0] != "localhost":
            assert ipaddress.ip_address(address[0]).is_loopback, f"a test reached for {address}"
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", connect_on_loopback)


@pytest.fixture
async def serve():
    """`await serve(app)` puts an aiohttp application on loopback, and gives its base URL."""
    runners = []

    async def start(app):
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        runners.append(runner)
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{runner.addresses[0][1]}"

    yield start
    for runner in runners:
        await runner.cleanup()
