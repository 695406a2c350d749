"""The scheduler's two kinds of work, and when each is due."""

import math
import time
from datetime import UTC, datetime, timedelta

import structlog

from briefwire.bus.subjects import SHARED
from briefwire.schemas.watches import Watch
from briefwire.watches.notifying import Notifier, owed
from briefwire.watches.refreshing import Refresher

FIRST_LOOK_SECONDS, LATER_LOOK_SECONDS = 0.5, 15
STARTING_UP = timedelta(minutes=1)
"""How long a command may take to show a sign of life for the run that it has claimed."""

logger = structlog.get_logger()


def fire_at(watch: Watch) -> float:
    tick = watch.next_tick.timestamp() if watch.next_tick else math.inf
    if not watch.running:
        return tick
    # Whoever claimed it may have died before submitting it, so the first look comes soon.
    now = time.time()
    age = now - watch.running.started.timestamp()
    return min(tick, now + min(max(age, FIRST_LOOK_SECONDS), LATER_LOOK_SECONDS))


async def fire(refresher: Refresher, id: str) -> None:
    now = datetime.now(UTC)
    watch = await refresher.tick(id, now)
    # A private pool has only its command. The shared one has workers, or will have again.
    if (refresh := watch.running) and refresh.pool != SHARED:
        in_the_way = watch.next_tick and watch.next_tick <= now
        settled = now - refresh.started > STARTING_UP
        if in_the_way and settled and not await refresher.is_attended(refresh):
            await refresher.abandon(refresh)


def notify_at(watch: Watch) -> float:
    return min((note.due.timestamp() for _, note in owed(watch)), default=math.inf)


async def notify(notifier: Notifier, id: str) -> None:
    for host, note in await notifier.send_due(id):
        if note.state == "sent":
            logger.info("notification sent", watch=id, host=host)
        else:
            logger.warning(
                "notification failed", watch=id, host=host, error=note.problem, state=note.state
            )
