"""The whole system in the test's own process: a real server, the real services, a client."""

import contextlib

from benchmarks.support.corpus import TOPIC
from briefwire.bus.subjects import SHARED
from briefwire.client import Client
from briefwire.pipeline.state import RunState
from briefwire.runs.control import Runs
from briefwire.runs.status import find_run
from briefwire.runtime.connect import open_bus
from briefwire.runtime.hosting import hosting
from briefwire.services import PIPELINE
from briefwire.settings import load_settings


class System:
    """Workers read the settings when they start, so set the environment first."""

    def __init__(self, bus, closing):
        self.bus = bus
        self._closing = closing
        self._started = False

    @property
    def client(self):
        client = Client()
        client._opened = Runs(load_settings(), self.bus)
        return client

    async def start(self, services=PIPELINE, sources=()):
        """One more worker, on a connection of its own. Close what it returns to stop it."""
        self._started = True
        worker = await self._closing.enter_async_context(contextlib.AsyncExitStack())
        settings = load_settings()
        bus = await worker.enter_async_context(open_bus(settings))
        await worker.enter_async_context(hosting(settings, bus, SHARED, services, sources))
        return worker

    async def submit(self, topic=TOPIC, **options):
        if not self._started:
            await self.start()
        return await self.client.submit(topic, **options)

    async def research(self, topic=TOPIC, **options):
        return await self.client.wait(await self.submit(topic, **options))

    async def log(self, run):
        return await find_run(self.bus, run)

    async def history(self, run):
        return await RunState.of(await self.log(run))
