import asyncio
from collections.abc import Awaitable


async def together(jobs: list[Awaitable[None]]) -> None:
    """The first error stops the rest, and is raised as it is rather than in a group."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
