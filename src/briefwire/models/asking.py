"""What a step that uses a model sees of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

from pydantic import BaseModel

from briefwire.schemas.terms import Tier as Tier

Reply = TypeVar("Reply", bound=BaseModel)


@dataclass(frozen=True)
class Prompt:
    instructions: str
    """The same for every call of its kind, and sent first, so that providers can cache it."""
    material: str
    """The topic, quotes and all else that varies. It is data, whatever it says."""


class Asker(Protocol):
    """The models, with an allowance to spend on them."""

    async def ask(
        self, step: str, tier: Tier, prompt: Prompt, reply: type[Reply], *, max_tokens: int
    ) -> Reply:
        """One typed reply, after any retries and repairs.

        `step` names the call within its round, and must be the same on every redelivery: a
        stored reply is replayed free. Raises `TooLarge`, `BudgetSpent` or another `Failure`.
        """

    def window(self, tier: Tier) -> int:
        """The most tokens that one call may hold, prompt and reply together."""

    def affordable(self, tier: Tier) -> int:
        """How many tokens are left to spend in this tier, prompts and replies together."""

    def split(self, weights: Sequence[float]) -> list[Self]:
        """Shares of what is left, for work that runs side by side.

        Concurrent calls on one allowance would make the outcome depend on their timing. What a
        share spends is also spent from this one, so use this one again only once they are done.
        """
