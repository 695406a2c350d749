import contextlib
import gc
import ipaddress
import os
import socket
import sys

import pytest
from aiohttp import web
from hypothesis import settings

from benchmarks.closed_web.server import ClosedWeb
from benchmarks.support import corpus, servers
from benchmarks.support.commands import Commands
from benchmarks.support.forks import REAL_PYTHON, forking_python
from briefwire.runtime.connect import open_bus
from briefwire.settings import load_settings
from briefwire.source_names import known_sources
from tests.support.system import System

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

pytest_plugins = [
    f"tests.support.{name}"
    for name in ("browser", "gateway", "model_server", "searching", "watches")
]

OUTSIDE_SETTINGS = (
    "BRIEFWIRE_",
    "OPENROUTER_",
    "OPENAI_",
    "OPENALEX_",
    "TAVILY_",
    "GITHUB_TOKEN",
    "REDDIT_",
    "YOUTUBE_",
)


def pytest_configure():
    # The tests' servers are small and many, and Go's idle threads would spin.
    os.environ.update(GOMAXPROCS="1", GOGC="400")
    gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()  # Each full collection would search every module again.


@pytest.fixture(autouse=True, scope="session")
def quick_starts():
    """Commands and parsers are forks. Their imports would take half of the tests' time."""
    with forking_python() as python, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "executable", python)
        yield


@pytest.fixture
def cold_starts(monkeypatch):
    """For a test of the processes themselves, or of what they import."""
    monkeypatch.setattr(sys, "executable", REAL_PYTHON)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """Hide the developer's keys, data and `.env`, and refuse connections beyond loopback."""
    for name in list(os.environ):
        if name.startswith(OUTSIDE_SETTINGS) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BRIEFWIRE_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    known_sources.cache_clear()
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


@pytest.fixture
def setenv(monkeypatch):
    """`setenv(run_timeout=5)` sets BRIEFWIRE_RUN_TIMEOUT; a dict gives whole names."""

    def apply(whole=None, **short):
        named = {f"BRIEFWIRE_{name.upper()}": value for name, value in short.items()}
        for name, value in {**(whole or {}), **named}.items():
            monkeypatch.setenv(name, str(value))

    return apply


@pytest.fixture
async def closed_web(setenv):
    """A small web to search and fetch. No other source is allowed, and no model is set."""
    async with ClosedWeb(corpus.documents()).running() as running:
        setenv(running.environment(model=False))
        yield running


@pytest.fixture
def model(closed_web, setenv):
    """Sets the stand-in model, and gives the meter that sees its calls."""
    setenv(closed_web.environment(model=True))
    return closed_web.meter


@pytest.fixture(params=["quotes", "model"])
def either_mode(request):
    if request.param == "model":
        request.getfixturevalue("model")


@pytest.fixture
def nats_url(tmp_path, setenv):
    with servers.any_server(tmp_path / "nats") as url:
        setenv(nats_url=url, shutdown_timeout=0.01)
        yield url


@pytest.fixture
async def bus(nats_url):
    async with open_bus(load_settings()) as opened:
        yield opened


@pytest.fixture
async def system(closed_web, bus):
    async with contextlib.AsyncExitStack() as closing:
        yield System(bus, closing)


@pytest.fixture
async def briefwire(setenv):
    """The command, with only the user's own documents allowed until a test allows more."""
    setenv(nats_server=servers.binary())
    if "BRIEFWIRE_SOURCES" not in os.environ:
        setenv(sources="documents")
    async with contextlib.aclosing(Commands()) as commands:
        yield commands
