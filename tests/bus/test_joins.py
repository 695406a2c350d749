import time
from datetime import UTC, datetime, timedelta

import pytest

from briefwire.bus.heartbeats import Heartbeat, Heartbeats
from briefwire.bus.joins import wait_for_workers
from tests.support.bus import requested

PATIENCE = 100


@pytest.mark.parametrize(
    ("expired_for", "steady_for", "waits"),
    [(-10, 500, True), (10, 500, True), (500, 10, True), (500, 500, False)],
    ids=["live", "renewal held up", "just after an election", "dead"],
)
async def test_a_join_closes_only_on_a_worker_that_had_every_chance(
    bus, expired_for, steady_for, waits
):
    log = await requested(bus)
    await Heartbeats(bus, log.pool).renew("search", Heartbeat(), -expired_for)
    bus.connected_at, bus.troubled_at = 0, time.time() - steady_for

    began = datetime.now(UTC) - timedelta(seconds=1000)
    later = await wait_for_workers(log, began, PATIENCE, ["search"])

    assert (later is not None) is waits
