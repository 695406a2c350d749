"""Keeps one process from crowding a host."""

import asyncio
import time
from weakref import WeakValueDictionary


class Hosts:
    """A host is remembered only while it is in use or resting."""

    def __init__(self, per_host: int) -> None:
        self._per_host = per_host
        self._slots: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._resting_until: dict[str, float] = {}

    def slots(self, host: str) -> asyncio.Semaphore:
        """Hold one for the length of a request."""
        return self._slots.setdefault(host, asyncio.Semaphore(self._per_host))

    def rest(self, host: str, seconds: float) -> None:
        """Keep the next request back for this long."""
        now = time.monotonic()
        resting = {name: until for name, until in self._resting_until.items() if until > now}
        self._resting_until = resting | {host: max(resting.get(host, 0), now + seconds)}

    async def rested(self, host: str) -> None:
        while host in self._resting_until:  # Another caller may start a new rest meanwhile.
            wait = self._resting_until[host] - time.monotonic()
            if wait <= 0:
                return
            await asyncio.sleep(wait)

    async def pace(self, host: str, interval: float) -> None:
        """Return to one caller every `interval` seconds."""
        await self.rested(host)
        self.rest(host, interval)
