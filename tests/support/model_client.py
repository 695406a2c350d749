"""A model client that answers from a script, and holds its caller to the window and budget."""

import asyncio
import copy
import json
from dataclasses import dataclass

from benchmarks.writing_replies import REPLIES
from briefwire.errors import BudgetSpent, TooLarge
from briefwire.llm.client import Prompt
from briefwire.text.tokens import count_tokens


@dataclass
class Call:
    step: str
    tier: str
    schema: str
    prompt: Prompt
    in_series: int
    """The length of the longest chain of calls that ends with this one."""
    done: bool = False

    @property
    def tokens(self):
        return count_tokens(self.prompt.instructions) + count_tokens(self.prompt.material)

    def usual(self):
        """What the benchmarks' stand-in answers."""
        return REPLIES[self.schema](self.prompt.instructions, self.prompt.material)


class ScriptedClient:
    """`script` maps a reply's class name to a function of the `Call`, which answers or raises."""

    def __init__(self, window=128_000, budget=10**9, turns=lambda call: 20, **script):
        self.calls = []
        self.left = budget
        self._window, self._turns, self._script = window, turns, script
        self._parents = []

    async def ask(self, step, tier, prompt, reply, *, max_tokens):
        assert (step, prompt) not in [(c.step, c.prompt) for c in self.calls], f"{step} again"
        before = max((call.in_series for call in self.calls if call.done), default=0)
        call = Call(step, tier, reply.__name__, prompt, before + 1)
        if call.tokens + max_tokens > self._window:
            raise TooLarge(f"{step} overflows the window")
        if call.tokens + max_tokens > self.left:
            raise BudgetSpent("the budget is spent")
        self.calls.append(call)
        for _ in range(self._turns(call)):
            await asyncio.sleep(0)
        call.done = True
        answer = self._script.get(call.schema, Call.usual)(call)
        for client in (self, *self._parents):
            client.left -= call.tokens + min(max_tokens, count_tokens(json.dumps(answer)))
        return reply.model_validate(answer)

    def window(self, tier):
        return self._window

    def affordable(self, tier):
        return self.left

    def split(self, weights):
        shares = [copy.copy(self) for _ in weights]
        for share, weight in zip(shares, weights, strict=True):
            share.left = int(self.left * weight / sum(weights))
            share._parents = [self, *self._parents]
        return shares

    def asked(self, schema):
        return [call for call in self.calls if call.schema == schema]
