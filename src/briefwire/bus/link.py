"""The connection to NATS, and the few stream operations that all else is built from."""

import asyncio
import base64
import contextlib
import json
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import nats.errors
import structlog
from nats.aio.client import Client
from nats.js.errors import APIError

from briefwire.bus.observer import Observer
from briefwire.errors import Failure, Full, Unavailable, describe

T = TypeVar("T")

# The client does not count headers against the server's 1 MiB, and going over is fatal.
MAX_PAYLOAD = 900_000
REQUEST_SECONDS = 4

_ABSENT, _ALREADY_THERE = 10037, 10071
# A cluster that is still forming, a stream that is still recovering, and a racing write.
_PASSING = {10005, 10059, 10164}
_ALREADY_GONE = {10043, 10057}
_NO_ROOM = {10002, 10023, 10028, 10047, 10077}
_MAKE_ROOM = "make room with `briefwire runs delete`"

logger = structlog.get_logger()


@dataclass(frozen=True)
class Stored:
    subject: str
    sequence: int
    data: bytes


class Link:
    """Every operation is safe to repeat, and is repeated through outages."""

    def __init__(self, patience: float | None) -> None:
        self.client = Client()
        self.jetstream = self.client.jetstream(timeout=REQUEST_SECONDS)
        self.patience = patience
        """How long an outage may last before it is an error. None waits for ever."""
        self.opened_at = self.connected_at = time.time()
        self.reconnected_at = 0.0
        self.troubled_at = 0.0
        """When an operation last had to be repeated, as in a cluster's election."""
        self.observer = Observer()
        self.full: Full | None = None
        """Set from when the store refuses a write until something is removed."""
        self._in_flight: set[asyncio.Timeout] = set()
        self._last_error: Exception | None = None

    async def connect(
        self,
        urls: str,
        credentials: str | None = None,
        tls: ssl.SSLContext | None = None,
        seconds: float = 5,
    ) -> None:
        servers = [url.strip() for url in urls.split(",")]
        try:
            # With unlimited reconnects, the first connect would never give up by itself.
            async with asyncio.timeout(seconds), self._abandonable():
                await self.client.connect(
                    servers if len(servers) > 1 else servers[0],
                    name="briefwire",
                    user_credentials=credentials,
                    tls=tls,
                    max_reconnect_attempts=-1,
                    reconnect_time_wait=0.25,  # type: ignore[arg-type]
                    ping_interval=10,
                    error_cb=self._note_error,
                    disconnected_cb=self._abandon_requests,
                    reconnected_cb=self._note_reconnected,
                )
        except (OSError, ValueError, nats.errors.Error) as error:
            where = ", ".join(url.rpartition("@")[2].rpartition("//")[2] for url in servers)
            cause = describe(self._last_error or error)
            raise Unavailable(f"cannot connect to NATS at {where} ({cause})") from None
        self.connected_at, self._last_error = time.time(), None

    @property
    def server_info(self) -> dict[str, Any]:
        return self.client._server_info

    async def closed(self) -> None:
        """Raise once the server has closed the connection for good, as it does to a revoked key."""
        while not self.client.is_closed:
            await asyncio.sleep(1)
        cause = describe(self.client.last_error) if self.client.last_error else "no reason given"
        raise Unavailable(f"NATS closed the connection ({cause})")

    async def close(self) -> None:
        with contextlib.suppress(OSError, nats.errors.Error):
            if self.client.is_connected:
                await self.client.flush(1)
        with contextlib.suppress(OSError, nats.errors.Error):
            await self.client.close()

    async def _note_error(self, error: Exception) -> None:
        if type(error) is not type(self._last_error):
            logger.info("connection trouble", error=describe(error))
        self._last_error = error
        if isinstance(error, ssl.SSLError) or "Authorization Violation" in str(error):
            await self._abandon_requests()

    async def _note_reconnected(self) -> None:
        self.connected_at = self.reconnected_at = time.time()
        self._last_error = None

    async def _abandon_requests(self) -> None:
        """Their replies went with the connection, and the client would wait out each timeout."""
        for request in self._in_flight:
            if not request.expired():
                request.reschedule(0)

    async def patiently(self, operation: Callable[[], Awaitable[T]]) -> T:
        began, pause, said = time.monotonic(), 0.02, ""
        while True:
            try:
                if self.client.is_connected or self.client.is_closed:
                    async with self._abandonable():
                        return await operation()
            except APIError as error:
                if error.err_code in _NO_ROOM and "closed" not in str(error.description):
                    self.full = Full(f"the NATS store is full ({error.description}); {_MAKE_ROOM}")
                    raise self.full from None
                if error.code not in (None, 500, 503) and error.err_code not in _PASSING:
                    raise
                said = f" ({error.description})" if error.description else ""
            except (OSError, nats.errors.Error):
                if self.client.is_closed:
                    raise Unavailable("the connection to NATS is closed") from None
            if self.patience is not None and time.monotonic() - began > self.patience:
                raise Unavailable(
                    f"NATS JetStream has not answered for {self.patience:.0f} s{said}"
                )
            self.troubled_at = time.time()
            await asyncio.sleep(pause)
            pause = min(pause * 2, 0.5)

    @contextlib.asynccontextmanager
    async def _abandonable(self) -> AsyncIterator[None]:
        task = asyncio.current_task()
        assert task
        cancellations = task.cancelling()
        request = asyncio.timeout(None)
        try:
            async with request:
                self._in_flight.add(request)
                yield
        finally:
            self._in_flight.discard(request)
            # The client's `wait_for` drops a cancellation that comes together with the reply.
            if task.cancelling() > cancellations:
                raise asyncio.CancelledError

    async def put(self, subject: str, data: bytes, headers: dict[str, str] | None = None) -> None:
        if len(data) > MAX_PAYLOAD:
            raise Failure(f"a message is over the limit of {MAX_PAYLOAD // 1000} KB")
        await self.patiently(lambda: self.jetstream.publish(subject, data, headers=headers))

    async def once(
        self, stream: str, subject: str, data: bytes, headers: dict[str, str] | None = None
    ) -> bytes:
        """Store `data` unless the subject has a value already. Returns the value that counts."""
        guard = {"Nats-Expected-Last-Subject-Sequence": "0", **(headers or {})}
        while True:
            try:
                await self.put(subject, data, guard)
                return data
            except APIError as error:
                if error.err_code != _ALREADY_THERE:
                    raise
            except Full:
                # A full store must still let a finished run be deleted, which repeats its end.
                if not await self.last(stream, subject):
                    raise
            if stored := await self.last(stream, subject):
                return stored.data
            await asyncio.sleep(0.02)

    async def last(self, stream: str, subject: str) -> Stored | None:
        return await self._get(stream, {"last_by_subj": subject})

    async def scan(self, stream: str, pattern: str, after: int = 0) -> AsyncIterator[Stored]:
        """The messages that match, oldest first. Unlike a consumer, it leaves nothing behind."""
        while stored := await self._get(stream, {"seq": after + 1, "next_by_subj": pattern}):
            after = stored.sequence
            yield stored

    async def subjects(self, stream: str, pattern: str) -> list[str]:
        """Those that match and hold a message, from the server's index, up to 100,000."""
        info = await self.patiently(lambda: self.jetstream.stream_info(stream, pattern))
        return sorted(info.state.subjects or ())

    async def delete(self, stream: str, sequence: int) -> None:
        await self._ask(f"DELETE.{stream}", {"seq": sequence, "no_erase": True}, _ALREADY_GONE)

    async def purge(self, stream: str, pattern: str) -> None:
        """Never for a stream with consumers: 2.9 makes them skip all that they have not read."""
        await self.patiently(lambda: self.jetstream.purge_stream(stream, subject=pattern))
        self.full = None

    async def _get(self, stream: str, request: dict[str, Any]) -> Stored | None:
        # Asked of the leader: a direct get may answer from a replica that is behind.
        if message := (await self._ask(f"GET.{stream}", request, {_ABSENT})).get("message"):
            data = base64.b64decode(message.get("data", ""))
            return Stored(message["subject"], message["seq"], data)
        return None

    async def _ask(self, action: str, request: dict[str, Any], harmless: set[int]) -> Any:
        subject, body = f"$JS.API.STREAM.MSG.{action}", json.dumps(request).encode()

        async def ask() -> Any:
            reply = json.loads((await self.client.request(subject, body, REQUEST_SECONDS)).data)
            if (error := reply.get("error")) and error.get("err_code") not in harmless:
                # A node that is still recovering its streams says that it has none.
                raise APIError(code=503, description=error.get("description"))
            return reply

        return await self.patiently(ask)
