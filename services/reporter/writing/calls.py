"""Asking within the model's window, and side by side."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from briefwire.errors import TooLarge
from briefwire.llm.client import ModelClient, Prompt, Reply
from briefwire.schemas.limits import Tier
from briefwire.text.tokens import count_tokens

Result = TypeVar("Result")


async def ask(
    client: ModelClient, step: str, tier: Tier, prompt: Prompt, reply: type[Reply], max_tokens: int
) -> Reply:
    """Raises `TooLarge`, at no cost, for a call that cannot fit."""
    needed = count_tokens(prompt.instructions + prompt.material) + max_tokens
    window = client.window(tier)
    if needed > window:
        raise TooLarge(f"a call of {needed:,} tokens does not fit the model's window of {window:,}")
    return await client.ask(step, tier, prompt, reply, max_tokens=max_tokens)


async def together(*work: Awaitable[Result]) -> list[Result]:
    """All results in order. An error is raised once all is done, so timing cannot choose it."""
    results = []
    for outcome in await asyncio.gather(*work, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results
