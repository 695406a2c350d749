import asyncio

import pytest

from briefwire.bus.rate_limits import Pacer

INTERVAL = 100


async def test_the_first_request_to_an_idle_source_does_not_wait_but_the_second_does(bus):
    async with asyncio.timeout(INTERVAL / 10):
        await Pacer(bus).wait("source", INTERVAL)

    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0.3):
            await Pacer(bus).wait("source", INTERVAL)
