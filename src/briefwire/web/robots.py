"""robots.txt, by RFC 9309."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import httpx
from protego import Protego

from briefwire.errors import Failure
from briefwire.web import ROBOT_NAME

MAX_BYTES = 500 * 1024
MAX_SITES = 1000
MAX_CACHED_BYTES = 4 * 2**20
LIFETIME_SECONDS = 3600


class Disallowed(Failure):
    """The site asks robots not to read this page."""


@dataclass
class _Entry:
    expires: float
    rules: asyncio.Task[Protego]


class Robots:
    """Asks each site once, however many of its pages are wanted at the same time."""

    def __init__(self, download: Callable[[httpx.URL], Awaitable[bytes]]) -> None:
        self._download = download
        self._sites: OrderedDict[httpx.URL, _Entry] = OrderedDict()
        self._sizes: dict[httpx.URL, int] = {}

    async def admit(self, url: httpx.URL) -> float:
        """The seconds to leave between requests to the site. Raises `Disallowed`."""
        address = httpx.URL(scheme=url.scheme, netloc=url.netloc, path="/robots.txt")
        rules = await asyncio.shield(self._entry(address).rules)
        if not rules.can_fetch(str(url), ROBOT_NAME):
            raise Disallowed("the site's robots.txt disallows it")
        return rules.crawl_delay(ROBOT_NAME) or 0

    def _entry(self, address: httpx.URL) -> _Entry:
        entry = self._sites.get(address)
        if entry is None or entry.expires <= time.monotonic():
            task = asyncio.create_task(self._rules(address))
            task.add_done_callback(lambda task: self._settle(address, task))
            entry = self._sites[address] = _Entry(time.monotonic() + LIFETIME_SECONDS, task)
        self._sites.move_to_end(address)
        return entry

    async def _rules(self, address: httpx.URL) -> Protego:
        body = await self._download(address)
        if address in self._sites:
            self._sizes[address] = len(body)
        return await asyncio.to_thread(Protego.parse, body.decode("utf-8-sig", errors="replace"))

    def _settle(self, address: httpx.URL, task: asyncio.Task[Protego]) -> None:
        """Forget a failure, so that a retry asks again, and the sites that no longer fit."""
        if task.cancelled() or task.exception():
            self._forget(address)
        while len(self._sites) > MAX_SITES or sum(self._sizes.values()) > MAX_CACHED_BYTES:
            self._forget(next(iter(self._sites)))

    def _forget(self, address: httpx.URL) -> None:
        self._sites.pop(address, None)
        self._sizes.pop(address, None)
