"""`briefwire.research`, for code that is not async."""

import asyncio
import contextlib
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from briefwire.client import Client, Paths
from briefwire.errors import UsageError
from briefwire.schemas.briefing import Briefing


def research(topic: str, *, documents: Paths = (), **options: Any) -> Briefing:
    """Research a topic and wait for the briefing, whose `status` says how it did.

    The options are named as the flags of `briefwire research`. After an interruption, the same
    call resumes the run.
    """
    if options.get("review"):
        raise UsageError("review: nobody could approve the plan here; use `Client.approve`")
    started: Future[asyncio.Task[Any]] = Future()

    async def work() -> Briefing:
        task = asyncio.current_task()
        assert task
        started.set_result(task)
        async with Client() as client:
            return await client.wait(await client.submit(topic, documents=documents, **options))

    # A thread of its own, because a notebook's is already running a loop.
    with ThreadPoolExecutor(1, "briefwire") as thread:
        outcome = thread.submit(asyncio.run, work())
        try:
            return outcome.result()
        except BaseException:
            with contextlib.suppress(RuntimeError):  # The loop is closed if the work has ended.
                started.result().get_loop().call_soon_threadsafe(started.result().cancel)
            raise
