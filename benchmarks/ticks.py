"""Three schedulers fire one watch, and two of them get `kill -9` at every tick.

    python -m benchmarks.ticks [--ticks 50] [--period 3] [--nodes 1]

Every other kill comes as a tick's claim is being written; the rest come at random in its first
30 ms. No research is done: this process ends each run as soon as it is requested.
"""

import argparse
import asyncio
import json
import random
import statistics
import sys
import time
from collections import Counter

from benchmarks.fleet import Fleet, running_fleet
from briefwire.bus import streams
from briefwire.bus.log import RunLog
from briefwire.bus.subjects import SHARED, Address
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.watches import manage

REQUESTS = str(Address(ResearchRequested.name))


async def measure(ticks: int, period: int, nodes: int = 1, seed: int = 0) -> dict:
    # No searcher runs, so the source is never asked.
    environment = {"BRIEFWIRE_SOURCES": "searxng"}
    async with running_fleet(environment, ["scheduler"] * 3, nodes=nodes, forked=True) as fleet:

        async def end_run(message) -> None:
            log = RunLog(fleet.bus, Address.parse(message.subject).run, SHARED)
            await log.publish(ResearchEnded(status="cancelled"))

        await fleet.bus.client.subscribe(REQUESTS, cb=end_run)
        order = manage.Order.of({"topic": "ticks", "cron": f"*/{period} * * * * *"})
        watch, _ = await manage.add(fleet.client._runs, order)
        planned = [watch.next_tick.timestamp() + n * period for n in range(ticks)]
        kills = await _kill_at(planned, fleet, random.Random(seed))
        await asyncio.sleep(planned[-1] + period - time.time())
        stored = [one async for one in fleet.bus.scan(streams.EVENTS, REQUESTS)]
    starts = [ResearchRequested.model_validate_json(one.data).at.timestamp() for one in stored]
    return {"kills": kills, **_tally(planned, period, starts)}


async def _kill_at(planned: list[float], fleet: Fleet, chance: random.Random) -> int:
    written, kills = asyncio.Event(), 0

    async def note(_) -> None:
        written.set()

    await fleet.bus.client.subscribe(f"$KV.{streams.WATCHES}.>", cb=note)
    for number, tick in enumerate(planned):
        await asyncio.sleep(tick - 0.05 - time.time())
        ready = [worker for worker in fleet.workers if worker.is_ready()]
        # One is spared: with none left it is downtime, after which ticks are merged by design.
        victims = chance.sample(ready, max(len(ready) - 1, 0))
        written.clear()
        if number % 2:
            await asyncio.sleep(tick + chance.uniform(0, 0.03) - time.time())
        else:
            await asyncio.wait([waiting := asyncio.create_task(written.wait())], timeout=1)
            waiting.cancel()
        for victim in victims:
            victim.kill()
        for victim in victims:
            fleet.replace(victim)
        kills += len(victims)
    return kills


def _tally(planned: list[float], period: int, starts: list[float]) -> dict:
    """A run counts for the tick in whose period it was stored, whatever its id says."""
    starts = [start for start in starts if start < planned[-1] + period]
    counts = Counter(int((start - planned[0]) // period) for start in starts)
    delays = [(start - planned[0]) % period for start in starts] or [0]
    return {
        "ticks": len(planned),
        "once": sum(counts[number] == 1 for number in range(len(planned))),
        "missed": sum(counts[number] == 0 for number in range(len(planned))),
        "extra": len(starts) - sum(counts[number] > 0 for number in range(len(planned))),
        "median_delay_ms": round(1000 * statistics.median(delays)),
        "longest_delay_ms": round(1000 * max(delays)),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticks", type=int, default=50)
    parser.add_argument(
        "--period", type=int, default=3, choices=(2, 3, 4, 5, 6, 10), help="seconds"
    )
    parser.add_argument("--nodes", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    result = asyncio.run(measure(**vars(parser.parse_args())))
    print(json.dumps(result))
    return int(result["once"] != result["ticks"] or result["extra"] > 0)


if __name__ == "__main__":
    sys.exit(main())
