"""Runs services in this process: one for `worker`, all of them for a local command."""

import contextlib
from collections.abc import AsyncIterator, Sequence

from briefwire.bus.connection import Connection
from briefwire.bus.handlers import check_wiring
from briefwire.bus.worker import Workload, working
from briefwire.pipeline.policy import allowed_sources
from briefwire.pipeline.startup import Startup
from briefwire.schemas.events import PlanApproved, ResearchEnded
from briefwire.schemas.internal_events import ResearchRejected, ResearchRequested, StopRequested
from briefwire.services import PIPELINE, all_handlers, load_service
from briefwire.settings import Settings

ENTRIES = (ResearchRequested, PlanApproved, StopRequested)
RECORDS = (ResearchRejected, ResearchEnded)

LOCAL_ACK_SECONDS = 5
"""A local run's only worker is this process, so what it does not hold was lost in a restart."""


@contextlib.asynccontextmanager
async def hosting(
    settings: Settings,
    bus: Connection,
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
        startup = Startup(settings, bus, closing, tuple(sources) or allowed_sources(settings))
        workloads = (load_service(name).workload(startup) for name in services)
        workload = sum(workloads, Workload())
        async with working(bus, pool, workload, ack_wait=ack_wait, drain=drain, run=run):
            yield
