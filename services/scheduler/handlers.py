import contextlib

from briefwire.bus.handlers import handler
from briefwire.bus.log import RunLog
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal import ResearchRequested
from briefwire.watches.ids import watch_of
from briefwire.watches.refreshing import Refresher
from briefwire.watches.store import UnknownWatch


@handler(ResearchEnded, waits=True, when_ended=True)
async def conclude_refresh(_: ResearchEnded, log: RunLog, refresher: Refresher) -> None:
    """Records the outcome at once. The agenda would find it too, and sends what is owed."""
    requested = await log.get(ResearchRequested)
    if requested and (watch := watch_of(requested.request)):
        with contextlib.suppress(UnknownWatch):
            await refresher.advance(watch)


HANDLERS = (conclude_refresh,)
