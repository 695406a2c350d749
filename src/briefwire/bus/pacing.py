import asyncio
import math
import secrets
import time

from briefwire.bus import streams
from briefwire.bus.link import Link
from briefwire.digests import short_hash


class Pacer:
    """Rate limits that hold across replicas: each request claims a time slot, then waits for it."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._last_tried: dict[str, float] = {}

    async def wait(self, name: str, interval: float) -> None:
        """Return once a request to `name` may start; they start `interval` seconds apart."""
        lane = f"{streams.prefix(streams.PACE)}.{short_hash(name, str(interval))}"
        claimant = secrets.token_bytes(8)
        while True:
            now = time.time()
            self._last_tried = {key: at for key, at in self._last_tried.items() if at > now}
            start = max(now, self._last_tried.get(lane, 0.0) + interval / 2)
            if start - now > streams.PACE_SECONDS / 2:
                # A claim this far ahead would expire before its time came.
                await asyncio.sleep(streams.PACE_SECONDS / 4)
                continue
            slot = math.ceil(start / interval)
            self._last_tried[lane] = slot * interval
            if await self._link.once(streams.PACE, f"{lane}.{slot}", claimant) == claimant:
                await asyncio.sleep(slot * interval - time.time())
                return
