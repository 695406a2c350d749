"""Which duties have a live worker. It tells a long queue from a dead service."""

import time

from briefwire.bus import streams
from briefwire.bus.buckets import Bucket
from briefwire.bus.link import Link
from briefwire.schemas.base import Record
from briefwire.schemas.pages import SourceProfile


class Sign(Record):
    """A worker's sign of life for one duty. Any replica renews it."""

    version: int = 1
    until: float = 0.0
    source: SourceProfile | None = None
    """The source that the duty searches."""
    problem: str = ""
    """Why the worker cannot take that source's queries."""
    configured: bool = True


class Presence:
    def __init__(self, link: Link, pool: str) -> None:
        self._signs = Bucket(link, streams.WORKERS, pool)

    async def renew(self, name: str, sign: Sign, seconds: float) -> None:
        sign = sign.model_copy(update={"until": time.time() + seconds})
        await self._signs.renew(name, sign)
        if sign.source:
            # Listed apart too, since every admission reads them all.
            await self._signs.renew(f"sources.{name}", sign)

    async def is_live(self, name: str, leeway: float = 0) -> bool:
        sign = await self._signs.get(name, Sign)
        return sign is not None and sign.until + leeway > time.time()

    async def searchers(self) -> list[Sign]:
        signs = (await self._signs.items(Sign, "sources.*")).values()
        return [sign for sign in signs if sign.until > time.time()]
