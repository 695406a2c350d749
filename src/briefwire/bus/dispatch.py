"""From a delivered message to a handler, and what follows when the handler fails."""

import contextlib
from collections import deque
from typing import Literal

import structlog

from briefwire.bus.consumer import Delivery
from briefwire.bus.handlers import Duty, Later
from briefwire.bus.link import Link
from briefwire.bus.log import RunLog, RunOver
from briefwire.bus.subjects import Address
from briefwire.bus.versions import NewerVersion, decode
from briefwire.errors import Full, Unavailable, describe
from briefwire.schemas.event import Event
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal import (
    AttemptFailed,
    CallFinished,
    CallStarted,
    StopRequested,
)

MOST_ERRORS = 3
MOST_REDELIVERIES = 12
"""An event that kills its worker raises no error, so it shows only as redeliveries."""
NEWER_WORKER_SECONDS = 5

logger = structlog.get_logger()


class Dispatcher:
    def __init__(self, link: Link, duty: Duty) -> None:
        self._link = link
        self._duty = duty
        self._too_new: deque[int] = deque(maxlen=10_000)

    async def __call__(self, delivery: Delivery) -> Later | None:
        try:
            address = Address.parse(delivery.subject)
        except ValueError:
            logger.warning("not a run's subject", subject=delivery.subject)
            return None
        attempt = _Attempt(self._link, self._duty, address)
        with structlog.contextvars.bound_contextvars(run=address.run, handler=self._duty.name):
            try:
                if await attempt.is_needless():
                    return None
                if delivery.sequence not in self._too_new:
                    with self._link.observer.handling(self._duty.name, address, delivery.headers):
                        return await attempt.make(delivery)
            except NewerVersion as error:
                logger.warning("left for a newer worker", reason=str(error))
                self._too_new.append(delivery.sequence)
        return Later(NEWER_WORKER_SECONDS)


class _Attempt:
    def __init__(self, link: Link, duty: Duty, address: Address) -> None:
        self._duty = duty
        self._handler = duty.handler
        self._address = address
        self._log = RunLog(link, address.run, address.pool)
        emits: tuple[type[Event], ...] = (*duty.handler.emits, CallStarted, CallFinished)
        self._handler_log = RunLog(link, address.run, address.pool, emits)

    async def is_needless(self) -> bool:
        if self._handler.when_ended:
            return await self._log.is_deleted()
        if self._handler.when_stopped:
            return await self._log.get(ResearchEnded) is not None
        return await self._log.is_over()

    async def make(self, delivery: Delivery) -> Later | None:
        handler = self._handler
        event, later = None, None
        try:
            event = decode(handler.consumes, delivery.data)
            suspect = delivery.repeated and not handler.waits
            if suspect and await self._count("redelivery") > MOST_REDELIVERIES:
                await self._give_up(event, "its worker died each time that it was tried")
            else:
                later = await handler(event, self._handler_log, self._duty.tools)
        except (NewerVersion, Full, Unavailable):
            raise
        except RunOver:
            pass
        except Exception as error:
            later = await self._failed(event, error)
        if later is None and await self._log.is_erased():
            # A handler that was busy during a deletion may have written since.
            await self._log.erase()
        return later

    async def _failed(self, event: Event | None, error: Exception) -> Later | None:
        logger.warning("handler failed", error=describe(error), exc_info=error)
        errors = await self._count("error", describe(error))
        if errors < MOST_ERRORS:
            return Later(0.5 * errors)
        await self._give_up(event, describe(error))
        return None

    async def _count(self, cause: Literal["error", "redelivery"], reason: str = "") -> int:
        """Record one more attempt, and say which it is. Timers inflate the server's own count."""
        number = 1
        while True:
            record = AttemptFailed(
                round=int(self._address.round),
                handler=self._duty.name,
                about=self._address.part,
                cause=cause,
                attempt=number,
                reason=reason,
            )
            if (await self._log.publish(record)).at == record.at:
                return number
            number += 1

    async def _give_up(self, event: Event | None, reason: str) -> None:
        if event and self._handler.give_up:
            with contextlib.suppress(LookupError, ValueError):
                await self._handler.give_up(event, self._handler_log, reason)
                return
        reason = f"the step {self._duty.name} failed: {reason}"
        if self._handler.when_ended:
            logger.error("gave up", reason=reason)
        elif self._handler.when_stopped:
            await self._log.publish(ResearchEnded(status="failed", reason=reason))
        else:
            await self._log.publish(StopRequested(ending="failed", reason=reason))
