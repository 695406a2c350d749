"""Search throughput with one searcher and with four, where the source's latency is the limit."""

import asyncio

from benchmarks.closed_web.meter import Latency
from benchmarks.closed_web.server import ClosedWeb
from benchmarks.fleet import running_fleet
from benchmarks.workload import Workload, arguments, print_figures

SEARCH_SECONDS = 2


async def searches_a_second(work: Workload, runs: int, replicas: int) -> float:
    """Timed at the source, from its first request to its last reply."""
    services = ("planner", "fetcher", "synthesizer", "reporter", *["searchers"] * replicas)
    async with (
        ClosedWeb(work.documents, Latency(search=SEARCH_SECONDS)).running() as web,
        running_fleet(web.environment(model=False), services, search_concurrency=1) as fleet,
    ):
        for run in await fleet.submit_all(work.topics(runs), rounds=1, max_sources=1):
            await fleet.client.wait(run)
    served = web.meter.of("search")
    return len(served) / (max(one.end for one in served) - min(one.start for one in served))


async def measure(work: Workload, runs: int) -> dict[str, object]:
    one, four = [await searches_a_second(work, runs, replicas) for replicas in (1, 4)]
    return {
        "searches_a_second,_1_replica": round(one, 2),
        "searches_a_second,_4_replicas": round(four, 2),
        "ratio": round(four / one, 2),
    }


if __name__ == "__main__":
    given = arguments(__doc__, runs=32).parse_args()
    print_figures(asyncio.run(measure(Workload.of(given.data), given.runs)))
