"""The one loop that decides whether a message is acknowledged, delayed or handed back."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime

import nats.errors
import structlog
from nats.aio.msg import Msg
from nats.js import JetStreamContext, api
from nats.js.errors import NotFoundError

from briefwire.bus.connection import Connection
from briefwire.bus.handlers import Later
from briefwire.errors import BriefwireError, describe

FETCH_SECONDS = 5
TROUBLE_SECONDS = 2
RECHECK_SECONDS = 60

logger = structlog.get_logger()


@dataclass(frozen=True)
class Delivery:
    subject: str
    data: bytes
    headers: dict[str, str]
    sequence: int
    stored_at: datetime
    repeated: bool


Work = Callable[[Delivery], Awaitable[Later | None]]


class Consumer:
    def __init__(
        self, bus: Connection, stream: str, config: api.ConsumerConfig, work: Work, concurrency: int
    ) -> None:
        self.stream = stream
        self.name = str(config.durable_name)
        self._bus = bus
        self._config = config.evolve(ack_policy=api.AckPolicy.EXPLICIT, max_deliver=-1)
        self._work = work
        self._slots = asyncio.Semaphore(concurrency)
        self._seen_at = time.time()
        self._in_hand: dict[int, asyncio.Task[None]] = {}

    async def create(self) -> None:
        # `pull_subscribe(config=)` would silently keep an existing consumer's old settings.
        jetstream = self._bus.jetstream
        await self._bus.patiently(lambda: jetstream.add_consumer(self.stream, self._config))

    async def delete(self) -> None:
        with contextlib.suppress(nats.errors.Error):
            if self._bus.client.is_connected:
                await self._bus.jetstream.delete_consumer(self.stream, self.name)

    async def run(self) -> None:
        """Take messages until cancelled. Work in hand goes on until `drain`."""
        subscription = await self._bus.jetstream.pull_subscribe_bind(self.name, self.stream)
        try:
            while True:
                # A message taken without a free slot would be kept from an idle replica.
                await self._slots.acquire()
                message = await self._fetch(subscription)
                if message is None or message.metadata.sequence.stream in self._in_hand:
                    self._slots.release()
                else:
                    task = asyncio.create_task(self._settle(message))
                    self._in_hand[message.metadata.sequence.stream] = task
        finally:
            with contextlib.suppress(nats.errors.Error):
                await subscription.unsubscribe()

    async def drain(self, seconds: float) -> None:
        """Finish what is in hand within `seconds`, and hand the rest back."""
        if tasks := list(self._in_hand.values()):
            await asyncio.wait(tasks, timeout=seconds)
        while tasks := [task for task in tasks if task.cancel()]:
            await asyncio.wait(tasks, timeout=0.2)

    async def _fetch(self, subscription: JetStreamContext.PullSubscription) -> Msg | None:
        try:
            (message,) = await subscription.fetch(1, timeout=FETCH_SECONDS)
        except (TimeoutError, nats.errors.Error) as error:
            # The client's `wait_for` can turn a cancellation into a timeout.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from None
            if not isinstance(error, TimeoutError):
                logger.info("fetch failed", consumer=self.name, error=describe(error))
                await asyncio.sleep(0.5)
                self._seen_at = 0
            await self._restore()
            return None
        return message

    async def _restore(self) -> None:
        """A consumer that is gone, as after a restart with an empty store, only seems idle."""
        if self._seen_at > max(self._bus.reconnected_at, time.time() - RECHECK_SECONDS):
            return
        jetstream, now = self._bus.jetstream, time.time()
        with contextlib.suppress(BriefwireError, nats.errors.Error):
            try:
                await self._bus.patiently(lambda: jetstream.consumer_info(self.stream, self.name))
            except NotFoundError:
                await self.create()
            self._seen_at = now

    async def _settle(self, message: Msg) -> None:
        metadata = message.metadata
        delivery = Delivery(
            subject=message.subject,
            data=message.data,
            headers=message.headers or {},
            sequence=metadata.sequence.stream,
            stored_at=metadata.timestamp,
            repeated=metadata.num_delivered > 1,
        )
        heartbeat = asyncio.create_task(self._keep_in_hand(message))
        later: Later | None = Later(0)
        try:
            later = await self._work(delivery)
        except Exception as error:
            logger.warning("message put off", subject=message.subject, error=describe(error))
            later = Later(TROUBLE_SECONDS)
        finally:
            # A heartbeat sent after the nak would cancel its delay.
            heartbeat.cancel()
            del self._in_hand[delivery.sequence]
            self._slots.release()
            with contextlib.suppress(OSError, nats.errors.Error):
                await (message.ack() if later is None else message.nak(later.seconds))

    async def _keep_in_hand(self, message: Msg) -> None:
        while True:
            await asyncio.sleep((self._config.ack_wait or 30) / 4)
            with contextlib.suppress(OSError, nats.errors.Error):
                await message.in_progress()
