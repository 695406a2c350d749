"""The webhook under a steady load, and many viewers of one run across a `kill -9` of the gateway.

    python -m benchmarks.gateway [--rate 100] [--seconds 10] [--viewers 200] [--one-process]

Each service has a process, and works on the runs while they are posted; `--one-process` posts to a
lone `briefwire serve` instead. The web is invented, so no data folder is needed. Exits 1 if a
target is missed.
"""

import argparse
import asyncio
import contextlib
import os
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator

import aiohttp
import psutil

from benchmarks.closed_web.meter import Latency
from benchmarks.closed_web.server import ClosedWeb
from benchmarks.fleet import Fleet, running_fleet
from benchmarks.support import corpus
from benchmarks.support.gateway import TOKEN, server_sent
from benchmarks.support.servers import free_port, until
from briefwire.runs.status import find_run
from briefwire.schemas.events import PUBLIC_EVENTS

TARGET_P99 = 0.2
LONGEST_RUN_SECONDS = 5
"""Allowed for each accepted run, before one that has not ended counts as lost."""


class Gateway:
    def __init__(self, fleet: Fleet, http: aiohttp.ClientSession, port: int) -> None:
        self.fleet, self.http, self._port = fleet, http, port

    async def start(self, one_process: bool = False) -> None:
        environment = os.environ | ({"BRIEFWIRE_NATS_URL": ""} if one_process else {})
        command = (sys.executable, "-m", "briefwire", "serve", "--port", str(self._port))
        with (log := self.fleet.folder / "gateway.log").open("w") as output:
            self.process = await asyncio.create_subprocess_exec(
                *command, env=environment, cwd=self.fleet.folder, stderr=output
            )
        await until(lambda: "is at" in log.read_text() or self.process.returncode is not None)
        assert self.process.returncode is None, log.read_text()

    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self.process.pid).cpu_times()[:2])

    async def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()


@contextlib.asynccontextmanager
async def running_gateway(fleet: Fleet, one_process: bool = False) -> AsyncIterator[Gateway]:
    async with aiohttp.ClientSession(
        f"http://127.0.0.1:{(port := free_port())}",
        headers={"Authorization": f"Bearer {TOKEN}"},
        connector=aiohttp.TCPConnector(limit=0),
    ) as http:
        gateway = Gateway(fleet, http, port)
        try:
            await gateway.start(one_process)
            yield gateway
        finally:
            await gateway.kill()


async def measure_posts(gateway: Gateway, rate: int, seconds: float) -> bool:
    http, cpu, began = gateway.http, gateway.cpu_seconds(), time.perf_counter()

    async def post(number: int) -> tuple[float, int, str | None]:
        """Timed from when it was due, so that a stall counts against all that it delays."""
        due = began + number / rate
        await asyncio.sleep(due - time.perf_counter())
        body = {"topic": corpus.TOPIC, "depth": "quick", "max_sources": 2, "fresh": True}
        key = {"Idempotency-Key": f"post-{number}"}
        async with http.post("/webhook/research", json=body, headers=key) as reply:
            run = (await reply.json()).get("run")
        return time.perf_counter() - due, reply.status, run

    posts = await asyncio.gather(*map(post, range(int(rate * seconds))))
    waits, runs = sorted(wait for wait, _, _ in posts), {run for _, _, run in posts if run}
    p50, p99 = (waits[int(len(waits) * share)] for share in (0.5, 0.99))
    print(f"{len(posts)} posts at {rate} a second: {dict(Counter(s for _, s, _ in posts))}")
    print(f"p50 {p50 * 1e3:.0f} ms, p99 {p99 * 1e3:.0f} ms, slowest {waits[-1] * 1e3:.0f} ms")
    print(f"the gateway's CPU: {(gateway.cpu_seconds() - cpu) / len(posts) * 1e3:.1f} ms a post")
    deadline = time.monotonic() + 60 + LONGEST_RUN_SECONDS * len(runs)
    endings = Counter([await ending_of(http, run, deadline) for run in sorted(runs)])
    print(f"their runs, {time.perf_counter() - began:.0f} s after the first: {dict(endings)}")
    return p99 < TARGET_P99 and len(runs) == len(posts) and not endings["not ended"]


async def ending_of(http: aiohttp.ClientSession, run: str, deadline: float) -> str:
    while True:
        async with http.get(f"/api/runs/{run}") as reply:
            if (info := await reply.json()).get("ended"):
                return info["status"]
        if time.monotonic() > deadline:
            return "not ended"
        await asyncio.sleep(0.5)


async def view(http: aiohttp.ClientSession, run: str, seen: list[int]) -> int:
    """Follows the run as a browser would. Returns how many streams that took."""
    streams = 0
    while True:
        with contextlib.suppress(aiohttp.ClientError):
            headers = {"Last-Event-ID": str(seen[-1])} if seen else {}
            async with http.get(f"/api/runs/{run}/events", headers=headers) as reply:
                streams += 1
                async for sent in server_sent(line.decode() async for line in reply.content):
                    seen.append(sent.id)
                    if sent.event == "research.ended":
                        return streams
        await asyncio.sleep(0.5)


async def measure_viewers(gateway: Gateway, web: ClosedWeb, viewers: int) -> bool:
    """Most pages are read while the gateway is dead, and the last once all viewers may be back."""
    killed, restarted = asyncio.Event(), asyncio.Event()

    async def hold(request) -> None:
        if request.kind == "page":
            await (restarted if request.input == "winter" else killed).wait()

    web.meter.intercept = hold
    run = await gateway.fleet.client.submit(corpus.TOPIC, fresh=True)
    seen: list[list[int]] = [[] for _ in range(viewers)]
    viewing = asyncio.gather(*(view(gateway.http, run, ids) for ids in seen))
    await until(lambda: all(seen) and web.meter.of("page"))
    await gateway.kill()
    killed.set()
    await gateway.start()
    await asyncio.sleep(1)
    restarted.set()
    streams = await asyncio.wait_for(viewing, 120)
    log = await find_run(gateway.fleet.bus, run)
    stored = [place async for place, event in log.read() if type(event) in PUBLIC_EVENTS]
    exact, resumed = sum(ids == stored for ids in seen), sum(count > 1 for count in streams)
    print(f"{exact} of {viewers} viewers got all {len(stored)} events, in order and once")
    print(f"{resumed} of them were cut off by the kill, and resumed")
    return exact == resumed == viewers


async def main(options: argparse.Namespace) -> int:
    patient = {"straggler_grace": 120, "fetch_timeout": 120, "fetch_per_host": 32}
    async with (
        ClosedWeb(corpus.documents(), Latency(search=0.05, page=0.05)).running() as web,
        running_fleet(web.environment(model=False), api_token=TOKEN, **patient) as fleet,
    ):
        async with running_gateway(fleet) as gateway:
            viewed = await measure_viewers(gateway, web, options.viewers)
        async with running_gateway(fleet, options.one_process) as gateway:
            posted = await measure_posts(gateway, options.rate, options.seconds)
    return int(not (viewed and posted))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--viewers", type=int, default=200)
    parser.add_argument("--one-process", action="store_true")
    sys.exit(asyncio.run(main(parser.parse_args())))
