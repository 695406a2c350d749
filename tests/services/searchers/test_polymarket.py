import json

import pytest

from benchmarks.support.service_replies import event, market
from briefwire.errors import Failure


async def test_odds_are_read_as_a_dated_sentence(sources):
    assert (await sources.read("polymarket")).text.splitlines() == [
        "On 2026-12-10, with $5,200 traded, Polymarket priced Yes at 62% and No at 38% "
        "on the question: Will heat pumps outsell gas boilers by May 31?",
        "This market resolves by the official sales figures.",
    ]


async def test_the_hit_keeps_volume_and_odds(sources):
    (hit,) = await sources.search("polymarket")
    assert hit.url == "https://polymarket.com/event/heat-pumps"
    assert (hit.engagement.volume_usd, hit.engagement.odds) == (5200.4, 0.62)


@pytest.mark.parametrize(
    "unquotable",
    [
        event(closed=True),
        event(archived=True),
        event(markets=None),
        event(market(closed=True)),
        event(market(active=False)),
        event(market(archived=True)),
        event(market(volume=None)),
        event(market(volume="12", outcomePrices='["0.5", "0.5"]')),
        event(market(outcomePrices=None)),
        event(market(outcomePrices='["0.5"]')),
    ],
)
async def test_closed_and_untraded_markets_are_not_quoted(sources, unquotable):
    sources.answer("polymarket", {"events": [unquotable]})
    assert await sources.search("polymarket") == []


@pytest.mark.parametrize("prices", ["[0.6,", '["62", "38"]', '["NaN", "1"]'])
async def test_prices_that_cannot_be_read_are_malformed(sources, prices):
    sources.answer("polymarket", {"events": [event(market(outcomePrices=prices))]})
    with pytest.raises(Failure, match="malformed"):
        await sources.search("polymarket")


async def test_of_many_markets_the_likeliest_are_quoted_whole(sources):
    markets = [
        market(
            question=f"Will {n} win?",
            outcomePrices=json.dumps([str(n / 1000), str(1 - n / 1000)]),
            volume=str(9000 - n),
        )
        for n in range(1, 60)
    ]
    sources.answer("polymarket", {"events": [event(*markets, description="Rules. " * 900)]})
    (hit,) = await sources.search("polymarket")
    *sentences, rules = (await sources.read("polymarket")).text.splitlines()
    assert hit.engagement.odds is None
    assert "Yes at 5.9% and No at 94.1%" in sentences[0]
    assert [line.split()[-2] for line in sentences] == [str(n) for n in range(59, 51, -1)]
    assert rules.endswith("Rules.")
