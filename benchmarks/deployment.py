"""The manifests' processes under load: what they use, what Prometheus sees, and a restore.

Set BRIEFWIRE_NATS_SERVER to a server of 2.10.27 or later to run all three nodes.
"""

import asyncio
import contextlib
import json
import re
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import httpx
import psutil
import yaml
from aiohttp import web

from benchmarks.closed_web.meter import BASELINE, Request
from benchmarks.closed_web.server import ClosedWeb
from benchmarks.support.deployments import ROOT, Container, from_manifests, of_kind, tool
from benchmarks.support.loopback_stack import LoopbackStack, running_stack
from benchmarks.support.servers import until
from benchmarks.workload import Workload, arguments, print_figures


def family(process: psutil.Process) -> tuple[float, float]:
    """Megabytes and CPU seconds, with those of the parsers that it has started."""
    megabytes = seconds = 0.0
    for one in (process, *process.children()):
        with contextlib.suppress(psutil.NoSuchProcess):
            megabytes += one.memory_info().rss / 2**20
            seconds += sum(one.cpu_times()[:4])
    return megabytes, seconds


async def under_load(running: LoopbackStack, topics: list[str]) -> list[dict]:
    processes, peaks = dict(running.processes), defaultdict(float)
    idle = {name: family(process)[0] for name, process in processes.items()}
    # The first run pays for imports.
    briefings = [await running.research(topics[0], depth="quick")]
    before = {name: family(process)[1] for name, process in processes.items()}
    load = asyncio.gather(*(running.research(topic) for topic in topics[1:]))
    while not load.done():
        for name, process in processes.items():
            peaks[name] = max(peaks[name], family(process)[0])
        await asyncio.wait([load], timeout=0.5)
    print(f"{'':24}{'idle MB':>10}{'peak MB':>10}{'CPU s a run':>14}")
    for name, process in processes.items():
        each = (family(process)[1] - before[name]) / (len(topics) - 1)
        print(f"{name:24}{idle[name]:10.0f}{peaks[name]:10.0f}{each:14.2f}")
    return briefings + load.result()


async def start_prometheus(running: LoopbackStack, services: list[Container], folder: Path) -> str:
    config = yaml.safe_load((ROOT / "deploy/prometheus/prometheus.yml").read_text())
    (job,) = config["scrape_configs"]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [running.address(one.name) for one in services]}]
    config["global"] = {"scrape_interval": "5s", "evaluation_interval": "5s"}
    config["rule_files"] = [str(ROOT / "deploy/prometheus/rules.yml")]
    (path := folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    address = running.address("prometheus", 9090)
    command = [tool("prometheus"), f"--config.file={path}", f"--web.listen-address={address}"]
    server = Container("prometheus", [], {}, [f"http://{address}/-/ready"])
    running.start(server, [*command, f"--storage.tsdb.path={folder / 'tsdb'}"])
    await running.until_healthy([server])
    return f"http://{address}/api/v1"


async def check_queries(http: httpx.AsyncClient, api: str, began: float) -> dict[str, object]:
    dashboard = json.loads((ROOT / "deploy/grafana/dashboards/briefwire.json").read_text())
    queries = {
        f"{panel['title']} {target['refId']}": target["expr"]
        for panel in dashboard["panels"]
        for target in panel.get("targets", ())
    }
    for name, scaled in of_kind("ScaledObject", "deploy/k8s-overlay").items():
        queries[f"KEDA {name}"] = scaled["spec"]["triggers"][0]["metadata"]["query"]
    empty, zero = [], []
    for title, query in queries.items():
        span = {"start": began, "end": time.time(), "step": 5}
        asked = {"query": re.sub(r"\$__\w+", "1m", query), **span}
        reply = (await http.get(f"{api}/query_range", params=asked)).raise_for_status().json()
        values = {v for series in reply["data"]["result"] for _, v in series["values"]} - {"NaN"}
        if values <= {"0"}:
            (zero if values else empty).append(title)
    targets = (await http.get(f"{api}/targets")).json()["data"]["activeTargets"]
    (group,) = (await http.get(f"{api}/rules")).json()["data"]["groups"]
    assert not empty, f"no data for {empty}"
    assert {target["health"] for target in targets} == {"up"}, targets
    assert {rule["health"] for rule in group["rules"]} == {"ok"}, group
    return {
        "targets_up": len(targets),
        "queries_with_data": f"{len(queries)} of {len(queries)}",
        "of_which_only_zeros": zero,
        "alerts_firing": [rule["name"] for rule in group["rules"] if rule["state"] == "firing"],
    }


async def back_up(running: LoopbackStack, job: Container, action: str, folder: Path) -> None:
    process = running.start(job, [sys.executable, ROOT / "deploy/backup.py", action, folder])
    await until(lambda: process.poll() is not None, 600)
    assert process.returncode == 0, running.log(job.name)


async def store_figures(running: LoopbackStack, runs: int) -> dict[str, object]:
    metrics = (await running.api("GET", "/metrics")).text
    stored = float(re.search(r"^briefwire_store_bytes (.+)", metrics, re.MULTILINE)[1])
    return {"nats_nodes": len(running.nodes), "MB_stored_a_run": f"{stored / 2**20 / runs:.2f}"}


async def trouble(request: Request) -> None:
    """Some pages are gone, so that the panels of failures have something to show."""
    if request.kind == "page" and request.input.endswith(("3", "7")):
        raise web.HTTPNotFound


async def main(data: Path, runs: int, folder: Path) -> None:
    workload = Workload.of(data)
    async with ClosedWeb(workload.documents, BASELINE).running() as closed:
        closed.meter.intercept, closed.meter.refusals = trouble, {"llm": 0.03, "search": 0.03}
        model = closed.environment(model=True) | {"BRIEFWIRE_MODEL_PRICE": "0.5,2"}
        stack = from_manifests(closed.environment(model=False), model=model)
        (job,), saved = stack.jobs, folder / "backup"
        async with running_stack(stack, folder / "first") as running:
            began, api = time.time(), await start_prometheus(running, stack.services, folder)
            briefings = await under_load(running, workload.topics(runs + 1))
            await asyncio.sleep(11)
            print_figures(await check_queries(running.http, api, began))
            print_figures(await store_figures(running, len(briefings)))
            for topic in workload.topics(3):
                await running.api("POST", "/api/watches", json={"topic": topic})
            watches = (await running.api("GET", "/api/watches")).json()
            await back_up(running, job, "save", saved)

        (gateway,) = (one for one in stack.services if one.name == "gateway")
        stack.services = []
        async with running_stack(stack, folder / "second") as running:
            await back_up(running, job, "restore", saved)
            await running.restart_nats()
            running.start(gateway)
            await running.until_healthy([gateway])
            for briefing in briefings:
                path = f"/api/runs/{briefing['run']}/report"
                assert (await running.api("GET", f"{path}.json")).json() == briefing
                await running.api("GET", f"{path}.html")
            restored = (await running.api("GET", "/api/watches")).json()
            assert restored["watches"] == watches["watches"]
            opened = f"{len(briefings)} briefings, {len(restored['watches'])} watches"
            print_figures({"opened_after_a_restore": opened})


if __name__ == "__main__":
    options = arguments(__doc__, runs=32).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(options.data, options.runs, Path(scratch)))
