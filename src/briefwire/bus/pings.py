"""Whether a process is still there. It is best effort, not a lock."""

import contextlib
from collections.abc import AsyncIterator

import nats.errors
from nats.aio.msg import Msg

from briefwire.bus.link import Link

PING_SECONDS = 0.5


@contextlib.asynccontextmanager
async def answering(link: Link, name: str) -> AsyncIterator[None]:
    async def answer(message: Msg) -> None:
        await message.respond(b"")

    subscription = await link.client.subscribe(f"busy.{name}", cb=answer)
    try:
        yield
    finally:
        with contextlib.suppress(OSError, nats.errors.Error):
            await subscription.unsubscribe()


async def is_gone(link: Link, name: str) -> bool:
    """Only if the server says that nobody listens. One who is slow to answer is still there."""
    try:
        await link.client.request(f"busy.{name}", timeout=PING_SECONDS)
    except nats.errors.Error as error:
        return isinstance(error, nats.errors.NoRespondersError)
    return False
