"""Watches whose runs the test ends itself, and a receiver for their notifications."""

import json
from datetime import UTC, date, datetime

import pytest
from aiohttp import web

from benchmarks.support.corpus import TOPIC
from briefwire.bus import streams
from briefwire.bus.subjects import Address
from briefwire.runs.control import Runs
from briefwire.schemas.briefing import Briefing, Change, Tally, Usage
from briefwire.schemas.events import ReportPublished, ResearchEnded
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.settings import load_settings
from briefwire.watches import manage
from briefwire.watches.refresh import Refresher

SECRET = "whsec_" + "YWFh" * 8
FARE = Change(
    kind="changed",
    source="s1",
    title="Norvik ferry fares",
    url="https://norvik.example/fares",
    before="A crossing costs 14 euros.",
    after="A crossing costs 16 euros.",
)


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


class Desk:
    def __init__(self, bus):
        self.bus = bus

    @property
    def refresher(self):
        return Refresher(self.bus, load_settings())

    async def add(self, topic=TOPIC, collection=None, **fields):
        order = manage.Order.of({"topic": topic, **fields})
        return (await manage.add(Runs(load_settings(), self.bus), order, collection))[0]

    async def get(self, watch):
        return await self.refresher.watches.get(watch.id)

    async def make_due(self, watch, since):
        update = {"next_tick": since}
        await self.refresher.watches.update(watch.id, lambda w: w.model_copy(update=update))

    async def requests(self):
        scanning = self.bus.scan(streams.EVENTS, str(Address(ResearchRequested.name)))
        return [ResearchRequested.model_validate_json(one.data).request async for one in scanning]

    async def finish(self, refresh, status="complete", reason="", **fields):
        log = self.refresher.log_of(refresh)
        if status != "failed":
            fields = {"changed_since": date(2026, 3, 2), "date": date(2026, 3, 9), **fields}
            briefing = Briefing(run=log.run, topic="t", category="product", status=status, **fields)
            digest = await log.store(briefing)
            empty = {"usage": Usage(), "seconds": 0, "checks": {}, "tally": Tally(), "events": 0}
            await log.publish(ReportPublished(status=status, briefing=digest, **empty))
        await log.publish(ResearchEnded(status=status, reason=reason))

    async def refresh(self, watch, **ending):
        """A whole refresh that ends as it is told to."""
        started = await self.refresher.request(watch.id, datetime.now(UTC).isoformat())
        await self.finish(started, **ending)
        return (await self.refresher.advance(watch.id)).refresh_of(started.run)


class Receiver:
    """Answers with each of `statuses` in turn, and then with 204."""

    def __init__(self):
        self.url = ""
        self.calls = []
        self.statuses = []

    @property
    def bodies(self):
        return [json.loads(body) for body, _ in self.calls]

    async def start(self, serve):
        async def receive(request):
            self.calls.append((await request.read(), dict(request.headers)))
            return web.Response(status=self.statuses.pop(0) if self.statuses else 204)

        app = web.Application()
        app.router.add_post("/hook/hush-hush", receive)
        self.url = f"{await serve(app)}/hook/hush-hush"
        return self


@pytest.fixture
def desk(closed_web, bus):
    return Desk(bus)


@pytest.fixture
async def receiver(serve, setenv):
    setenv(webhook_secret=SECRET, allow_hosts="127.0.0.1")
    return await Receiver().start(serve)
