"""Caps hold by the server's accounts, which charge for failed calls too."""

import asyncio
import zlib

import pytest

from briefwire.errors import UsageError
from briefwire.runs.status import find_run
from briefwire.services.reporter.report import replay
from tests.support.model_server import Error

SMALL = 8000


def behaving(seen):
    return None


def failing_often():
    """A third of all tries, whatever order they arrive in."""
    tried = []

    def answer(seen):
        tried.append(seen.prompt)
        draw = zlib.crc32(f"{seen.step}{len(seen.prompt)}{tried.count(seen.prompt)}".encode()) % 9
        return {0: Error(500), 1: Error(429), 2: "No."}.get(draw)

    return answer


def running_on(seen):
    return '{"a": "' + "again " * 20_000


CONDUCTS = {
    "behaving": lambda: behaving,
    "failing often": failing_often,
    "running on": lambda: running_on,
}


@pytest.mark.parametrize("conduct", CONDUCTS)
async def test_a_token_cap_holds(conduct, system, server):
    for cap in (0, 3000, SMALL, 14_000, 30_000):
        server.seen.clear()
        server.answer = CONDUCTS[conduct]()

        briefing = await system.research(budget_tokens=cap, rounds=2, fresh=True)

        assert briefing.usage.tokens <= server.charged() <= cap
        assert briefing.usage.model_calls == len(server.seen)
        assert briefing.statements and briefing.status in ("complete", "partial")
    assert server.seen


@pytest.mark.parametrize("conduct", ["behaving", "running on"])
async def test_a_dollar_cap_holds_across_tiers_and_workers(conduct, system, server, setenv):
    setenv(model_price="2,10")
    await asyncio.gather(system.start(), system.start())
    for cap in (0, 0.005, 0.03, 0.1):
        server.seen.clear()
        server.answer = CONDUCTS[conduct]()

        briefing = await system.research(budget_usd=cap, depth="quick", fresh=True)

        assert briefing.usage.cost_usd == pytest.approx(server.charged(2e-6, 10e-6))
        assert briefing.usage.cost_usd <= cap and briefing.statements
    assert server.seen


async def test_a_small_budget_buys_a_smaller_written_briefing(system, server):
    small = await system.research(budget_tokens=SMALL, fresh=True)
    large = await system.research(depth="quick", fresh=True)

    assert not small.quotes_only and "checked" in {s.check for s in small.statements}
    assert len(small.statements) < len(large.statements)
    assert small.status == "partial" and "budget" in " ".join(small.process.setbacks)
    assert await replay(await find_run(system.bus, small.run)) == small


async def test_the_operators_cap_is_the_default(system, server, setenv):
    setenv(max_budget_tokens=SMALL)

    await system.research()

    assert 0 < server.charged() <= SMALL


async def test_a_dollar_cap_without_a_price_is_refused(system, server):
    with pytest.raises(UsageError, match="set BRIEFWIRE_MODEL_PRICE"):
        await system.research(budget_usd=1)
    assert not server.seen
