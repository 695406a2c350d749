"""Runs with a fifth of model calls and searches refused, and what one hanging page costs."""

import asyncio
import statistics
import time
from collections import Counter

from benchmarks.closed_web.meter import BASELINE, Latency, Request
from benchmarks.closed_web.server import ClosedWeb
from benchmarks.fleet import Fleet, running_fleet
from benchmarks.workload import Workload, arguments, print_figures

REFUSED = 0.2
HANGS = 5


async def under_refusals(fleet: Fleet, web: ClosedWeb, topics: list[str]) -> dict[str, object]:
    web.meter.refusals = {"llm": REFUSED, "search": REFUSED}
    runs = await fleet.submit_all(topics, depth="quick")
    briefings = [await fleet.client.wait(run) for run in runs]
    web.meter.refusals = {}
    paid = [request for request in web.meter.requests if request.kind != "page"]
    return {
        "runs": len(runs),
        "requests_refused": f"{sum(request.outcome == '429' for request in paid)} of {len(paid)}",
        "ended_with_a_briefing": sum(bool(briefing.statements) for briefing in briefings),
        "statuses": dict(Counter(briefing.status for briefing in briefings)),
    }


async def cost_of_a_hanging_page(fleet: Fleet, web: ClosedWeb, topic: str) -> float:
    async def seconds() -> float:
        web.meter.reset()
        began = time.monotonic()
        await fleet.client.wait(await fleet.client.submit(topic, depth="quick", fresh=True))
        return time.monotonic() - began

    async def hang_the_first(request: Request) -> None:
        if request.kind == "page" and request.input == web.meter.of("page")[0].input:
            await asyncio.Event().wait()

    web.meter.intercept = None
    calm = await seconds()
    web.meter.intercept = hang_the_first
    return await seconds() - calm


async def measure(work: Workload, runs: int) -> dict[str, object]:
    # Its pages stand for many sites, though they share one address.
    settings = {"fetch_per_host": 32}
    async with (
        ClosedWeb(work.documents).running() as web,
        running_fleet(web.environment(), **settings) as fleet,
    ):
        figures = await under_refusals(fleet, web, work.topics(runs))
        web.latency = Latency(search=BASELINE.search, page=BASELINE.page)
        costs = [await cost_of_a_hanging_page(fleet, web, t) for t in work.topics(min(runs, HANGS))]
    return figures | {
        "hanging_page,_median_seconds": round(statistics.median(costs), 1),
        "hanging_page,_most_seconds": round(max(costs), 1),
    }


if __name__ == "__main__":
    given = arguments(__doc__, runs=50).parse_args()
    print_figures(asyncio.run(measure(Workload.of(given.data), given.runs)))
