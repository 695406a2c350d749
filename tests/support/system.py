"""The whole system in the test's own process: a real server, the real services, a client."""

import contextlib

from briefwire.bus.subjects import SHARED
from briefwire.client import Client
from briefwire.process.connection import open_bus
from briefwire.process.hosting import PIPELINE, hosting
from briefwire.runs.control import Runs
from briefwire.runs.listing import find_run
from briefwire.settings import load_settings
from briefwire.steps.history import History
from tests.support.corpus import TOPIC


class System:
    """Workers read the settings when they start, so set the environment first."""

    def __init__(self, link, closing):
        self.link = link
        self._closing = closing
        self._started = False

    @property
    def client(self):
        client = Client()
        client._opened = Runs(load_settings(), self.link)
        return client

    async def start(self, services=PIPELINE, sources=()):
        """One more worker, on a connection of its own. Close what it returns to stop it."""
        self._started = True
        worker = await self._closing.enter_async_context(contextlib.AsyncExitStack())
        settings = load_settings()
        link = await worker.enter_async_context(open_bus(settings))
        await worker.enter_async_context(hosting(settings, link, SHARED, services, sources))
        return worker

    async def submit(self, topic=TOPIC, **options):
        if not self._started:
            await self.start()
        return await self.client.submit(topic, **options)

    async def research(self, topic=TOPIC, **options):
        return await self.client.wait(await self.submit(topic, **options))

    async def log(self, run):
        return await find_run(self.link, run)

    async def history(self, run):
        return await History().catch_up(await self.log(run))
