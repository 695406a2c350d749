"""Signed-in browsers. Each has a record on the bus, so that signing out ends it everywhere."""

import hmac
import secrets

from fastapi import Request, Response

from briefwire.bus.buckets import Bucket
from briefwire.bus.connection import Connection
from briefwire.bus.streams import SESSION_SECONDS, SESSIONS
from briefwire.schemas.base import Record
from briefwire.services.gateway.access import Access

COOKIE = "briefwire-session"


class _Session(Record):
    version: int = 1


class Sessions:
    def __init__(self, bus: Connection, access: Access) -> None:
        self._bucket = Bucket(bus, SESSIONS)
        self._access = access

    async def open(self, request: Request, response: Response) -> None:
        await self._bucket.renew(self._key(cookie := secrets.token_urlsafe(32)), _Session())
        # Behind a proxy that ends TLS, only the browser's own word shows the scheme.
        secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")
        response.set_cookie(
            COOKIE, cookie, SESSION_SECONDS, httponly=True, samesite="lax", secure=secure
        )

    async def is_open(self, request: Request) -> bool:
        cookie = request.cookies.get(COOKIE, "")
        return bool(cookie and await self._bucket.get(self._key(cookie), _Session))

    async def close(self, request: Request, response: Response) -> None:
        await self._bucket.remove(self._key(request.cookies.get(COOKIE, "")))
        response.delete_cookie(COOKIE)

    def _key(self, cookie: str) -> str:
        """Keyed by the token, so a new token signs everyone out and the store holds no cookie."""
        return hmac.digest(self._access.token, cookie.encode(errors="replace"), "sha256").hex()
