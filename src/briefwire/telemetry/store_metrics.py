"""Figures that belong to the whole system, read from the server when they are asked for."""

import json
import time
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import partial

from nats.js import api
from prometheus_client.core import GaugeMetricFamily

from briefwire.bus import streams
from briefwire.bus.connection import Connection
from briefwire.bus.log import RunLog
from briefwire.bus.subjects import SHARED, Address
from briefwire.bus.worker import consumer_name
from briefwire.pipeline.queue import ADMISSION, queue_length, store_usage
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.schemas.work import FETCHER
from briefwire.services import all_handlers
from briefwire.settings import Settings

INTAKE_OWNERS = {"research-requested": "planner", "refresh-requested": "scheduler"}


class StoreState:
    def __init__(self) -> None:
        self._gauges: list[GaugeMetricFamily] = []

    def add(self, name: str, meaning: str, value: float) -> None:
        self._gauges.append(GaugeMetricFamily(f"briefwire_{name}", meaning, value))

    def add_consumers(self, consumers: Mapping[str, api.ConsumerInfo]) -> None:
        family = partial(GaugeMetricFamily, labels=["service", "handler"])
        backlog = family("briefwire_backlog", "Events that no worker has taken yet.")
        in_hand = family("briefwire_in_hand", "Events that a worker has, or that wait on a timer.")
        for subscription, consumer in sorted(consumers.items()):
            backlog.add_metric([_service_of(subscription), subscription], consumer.num_pending or 0)
            in_hand.add_metric(
                [_service_of(subscription), subscription], consumer.num_ack_pending or 0
            )
        self._gauges += [backlog, in_hand]

    def collect(self) -> Iterator[GaugeMetricFamily]:
        return iter(self._gauges)


async def read_store(bus: Connection, settings: Settings) -> StoreState:
    state, consumers = StoreState(), await _shared_consumers(bus)
    # Its backlog is the queue of runs, which no number of planners would shorten.
    admission = consumers.pop(ADMISSION, None)
    active = (admission.num_ack_pending or 0) if admission else 0
    state.add("runs_queued", "Runs that wait their turn.", await queue_length(bus))
    state.add("runs_active", "Runs under way.", active)
    state.add(
        "oldest_run_idle_seconds",
        "Time since the last event of the oldest run under way.",
        await _idle_seconds(bus, admission) if admission and active else 0,
    )
    state.add_consumers(consumers)
    used, limit = await store_usage(bus, settings)
    state.add("store_bytes", "What the NATS account stores.", used)
    if limit:
        state.add("store_limit_bytes", "What it may store.", limit)
    return state


async def _shared_consumers(bus: Connection) -> dict[str, api.ConsumerInfo]:
    """By handler. A local run's consumers are named after it, and would make a label unbounded."""
    ours, found = consumer_name(SHARED, ""), list[api.ConsumerInfo]()
    for stream in (streams.EVENTS, streams.INTAKE):
        before = len(found)
        while page := await bus.jetstream.consumers_info(stream, len(found) - before):
            found += page
    return {info.name.removeprefix(ours): info for info in found if info.name.startswith(ours)}


def _service_of(subscription: str) -> str:
    """A subscription's name is its handler's, and then that of its source or reader."""
    if subscription == f"read-{FETCHER}":
        return "fetcher"
    if subscription.startswith(("search-", "read-")):
        return "searchers"
    handlers = all_handlers(("gateway", "scheduler"))
    owners = {handler.name: service for service, some in handlers.items() for handler in some}
    return (owners | INTAKE_OWNERS).get(subscription, "other")


async def _idle_seconds(bus: Connection, admission: api.ConsumerInfo) -> float:
    """The oldest run under way is the first request that admission has not acknowledged."""
    settled = admission.ack_floor.stream_seq if admission.ack_floor else 0
    requests = str(Address(ResearchRequested.name, pool=SHARED))
    async for request in bus.scan(streams.EVENTS, requests, settled):
        run = Address.parse(request.subject).run
        if not await RunLog(bus, run, SHARED).is_over():
            last = await bus.last(streams.EVENTS, str(Address(run=run, pool=SHARED))) or request
            at = datetime.fromisoformat(json.loads(last.data)["at"])
            return max(0.0, time.time() - at.timestamp())
    return 0
