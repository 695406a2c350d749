"""Keeps blocking work off the event loop, and runs jobs side by side."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

IMPORTING = threading.Lock()
"""Held to import a client: threads that enter one package by different modules can deadlock."""


async def in_thread(call: Callable[[], T]) -> T:
    """Run `call` on a thread of its own, which a caller that gives up simply leaves behind.

    In the loop's small pool, a stalled call would hold up name lookups and the program's exit.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(call())
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


async def together(jobs: list[Awaitable[None]]) -> None:
    """The first error stops the rest, and is raised as it is rather than in a group."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
