"""When a join may close without all of its parts."""

import time
from collections.abc import Iterable
from datetime import datetime

from briefwire.bus.handlers import Later
from briefwire.bus.heartbeats import Heartbeats
from briefwire.bus.log import RunLog


async def wait_for_workers(
    log: RunLog, since: datetime, patience: float, subscriptions: Iterable[str]
) -> Later | None:
    """How long to wait for the parts that `subscriptions` still owe, or None to close without them.

    Every step has a time limit of its own and publishes a failed part. So while a worker lives
    its part will come, however slow the model or long the queue, and the deadline is only for
    parts that nobody is there to make. Workers get time to come back after an outage.
    """
    bus, heartbeats = log.bus, Heartbeats(log.bus, log.pool)
    if (waited := time.time() - since.timestamp()) < patience:
        return Later(patience - waited)
    for subscription in dict.fromkeys(subscriptions):
        # A renewal that an election held up arrives already expired, hence the leeway.
        if await heartbeats.is_live(subscription, leeway=patience):
            return Later(patience / 4)
    # Asked last, since reading the heartbeats may itself have met the outage.
    steady = time.time() - bus.steady_since
    return Later(patience - steady) if steady < patience else None
