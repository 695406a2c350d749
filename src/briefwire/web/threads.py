"""Keeps blocking clients, and the import of their libraries, off the event loop."""

import asyncio
import threading
from collections.abc import Callable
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
