"""Runs services in this process: one for `worker`, all of them for a local command."""

import contextlib
import importlib
from collections.abc import AsyncIterator, Sequence
from typing import Any

from briefwire.bus.handlers import Handler
from briefwire.bus.link import Link
from briefwire.bus.wiring import check_wiring
from briefwire.bus.worker import Workload, working
from briefwire.process.startup import Startup
from briefwire.schemas.events import PlanApproved, ResearchEnded
from briefwire.schemas.internal import ResearchRejected, ResearchRequested, StopRequested
from briefwire.settings import Settings
from briefwire.steps.policy import allowed_sources

PIPELINE = ("planner", "searchers", "fetcher", "synthesizer", "reporter")

ENTRIES = (ResearchRequested, PlanApproved, StopRequested)
RECORDS = (ResearchRejected, ResearchEnded)

LOCAL_ACK_SECONDS = 5
"""A local run's only worker is this process, so what it does not hold was lost in a restart."""


def all_handlers(others: Sequence[str] = ()) -> dict[str, Sequence[Handler[Any, Any]]]:
    """Those of the pipeline, and of any other services that are named."""
    return {name: _module(name, "handlers").HANDLERS for name in (*PIPELINE, *others)}


@contextlib.asynccontextmanager
async def hosting(
    settings: Settings,
    link: Link,
    pool: str,
    services: Sequence[str] = PIPELINE,
    sources: Sequence[str] = (),
    run: str = "",
) -> AsyncIterator[None]:
    handlers = [one for some in all_handlers(services).values() for one in some]
    check_wiring(handlers, ENTRIES, RECORDS)
    ack_wait, drain = settings.worker_timeout, settings.shutdown_timeout
    if run:
        ack_wait, drain = min(ack_wait, LOCAL_ACK_SECONDS), 0
    async with contextlib.AsyncExitStack() as closing:
        startup = Startup(settings, link, closing, tuple(sources) or allowed_sources(settings))
        workloads = (_module(name, "service").workload(startup) for name in services)
        workload = sum(workloads, Workload())
        async with working(link, pool, workload, ack_wait=ack_wait, drain=drain, run=run):
            yield


def _module(service: str, name: str) -> Any:
    return importlib.import_module(f"briefwire.services.{service}.{name}")
