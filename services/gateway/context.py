"""What a route is given. None of it is state: any replica serves any run."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from briefwire.bus.connection import Connection
from briefwire.runs.control import Runs
from briefwire.services.gateway.access import Access
from briefwire.services.gateway.archive import Archive
from briefwire.services.gateway.live_runs import LiveRuns
from briefwire.services.gateway.sessions import Sessions
from briefwire.settings import Settings


@dataclass(frozen=True)
class Context:
    settings: Settings
    bus: Connection
    runs: Runs
    access: Access
    sessions: Sessions
    live_runs: LiveRuns
    archive: Archive


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Gateway = Annotated[Context, Depends(_context)]
