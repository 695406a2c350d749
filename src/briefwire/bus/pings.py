"""Whether a process is still there. It is best effort, not a lock."""

import contextlib
from collections.abc import AsyncIterator

import nats.errors
from nats.aio.msg import Msg

from briefwire.bus.connection import Connection

PING_SECONDS = 0.5


@contextlib.asynccontextmanager
async def answering(bus: Connection, name: str) -> AsyncIterator[None]:
    async def answer(message: Msg) -> None:
        await message.respond(b"")

    subscription = await bus.client.subscribe(f"busy.{name}", cb=answer)
    try:
        yield
    finally:
        with contextlib.suppress(OSError, nats.errors.Error):
            await subscription.unsubscribe()


async def is_gone(bus: Connection, name: str) -> bool:
    """Only if the server says that nobody listens. One who is slow to answer is still there."""
    try:
        await bus.client.request(f"busy.{name}", timeout=PING_SECONDS)
    except nats.errors.Error as error:
        return isinstance(error, nats.errors.NoRespondersError)
    return False
