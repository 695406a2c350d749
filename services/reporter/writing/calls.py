"""Asking within the model's window, and side by side."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from briefwire.errors import TooLarge
from briefwire.models.asking import Asker, Prompt, Reply, Tier
from briefwire.text.tokens import count_tokens

Item = TypeVar("Item")
Result = TypeVar("Result")


async def ask(
    asker: Asker, step: str, tier: Tier, prompt: Prompt, reply: type[Reply], max_tokens: int
) -> Reply:
    """Raises `TooLarge`, at no cost, for a call that cannot fit."""
    needed = count_tokens(prompt.instructions + prompt.material) + max_tokens
    window = asker.window(tier)
    if needed > window:
        raise TooLarge(f"a call of {needed:,} tokens does not fit the model's window of {window:,}")
    return await asker.ask(step, tier, prompt, reply, max_tokens=max_tokens)


async def in_halves(
    step: str, items: Sequence[Item], work: Callable[[str, Sequence[Item]], Awaitable[None]]
) -> None:
    """Work on all the items at once, or else on each half in the same way."""
    try:
        await work(step, items)
    except TooLarge:
        if len(items) < 2:
            raise
        middle = len(items) // 2
        await in_halves(f"{step}a", items[:middle], work)
        await in_halves(f"{step}b", items[middle:], work)


async def together(*work: Awaitable[Result]) -> list[Result]:
    """All results in order. An error is raised once all is done, so timing cannot choose it."""
    results = []
    for outcome in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results
