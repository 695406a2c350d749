import asyncio

import pytest

from briefwire.bus.pacing import Pacer

INTERVAL = 100


async def test_the_first_request_to_an_idle_source_does_not_wait_but_the_second_does(link):
    async with asyncio.timeout(INTERVAL / 10):
        await Pacer(link).wait("source", INTERVAL)

    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0.3):
            await Pacer(link).wait("source", INTERVAL)
