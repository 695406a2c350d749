"""Briefwire as it is deployed: nats-server, and each service in a process of its own.

async with ClosedWeb(documents).running() as web, running_fleet(web.environment()) as fleet:
    briefing = await fleet.client.wait(await fleet.client.submit(topic))
"""

import asyncio
import contextlib
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import psutil

from benchmarks.support.forks import forking_python
from benchmarks.support.servers import HERE, Host, NatsServer, cluster, until
from briefwire.bus.connection import Connection
from briefwire.client import Client
from briefwire.runtime.connect import open_bus
from briefwire.services import PIPELINE
from briefwire.settings import load_settings

OWN_SETTINGS = ("BRIEFWIRE_", "OPENROUTER_", "OPENAI_", "TAVILY_", "OTEL_")


def without_settings() -> dict[str, str]:
    """The environment, but for the developer's own keys and servers."""
    return {name: value for name, value in os.environ.items() if not name.startswith(OWN_SETTINGS)}


@dataclass
class Worker:
    service: str
    process: psutil.Popen
    log: Path
    host: Host

    def is_ready(self) -> bool:
        said = self.log.read_text()
        assert self.process.poll() is None and not said.startswith("Error: "), said
        return "worker ready" in said

    def kill(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            self.process.kill()


class Fleet:
    client: Client
    bus: Connection

    def __init__(self, folder: Path, servers: list[NatsServer], closing: contextlib.ExitStack):
        self.folder = folder
        self.servers = servers
        self.workers: list[Worker] = []
        self._closing = closing
        self._pythons: dict[Host, str] = {}
        self._started = 0

    def fork_workers(self, host: Host = HERE) -> None:
        """From now on workers are forks of one process that has done the imports."""
        self._pythons[host] = self._closing.enter_context(forking_python(host.enter))

    def start(self, service: str, host: Host = HERE) -> Worker:
        self._started += 1
        log = self.folder / f"{self._started}-{service}.log"
        python = [self._pythons[host]] if host in self._pythons else [*host.enter, sys.executable]
        with log.open("w") as output:
            command = [*python, "-m", "briefwire", "worker", service]
            process = psutil.Popen(command, cwd=self.folder, stdout=output, stderr=output)
        self._closing.callback(process.wait)
        self.workers.append(worker := Worker(service, process, log, host))
        self._closing.callback(worker.kill)
        return worker

    def replace(self, worker: Worker) -> Worker:
        """`kill -9`, and a new process in its place."""
        worker.kill()
        self.workers.remove(worker)
        return self.start(worker.service, worker.host)

    async def ready(self) -> None:
        await until(lambda: all(worker.is_ready() for worker in self.workers), 120)

    async def submit_all(self, topics: Sequence[str], **options: object) -> list[str]:
        """A run for each, even where topics repeat."""
        return await asyncio.gather(*(self.client.submit(t, fresh=True, **options) for t in topics))


@contextlib.asynccontextmanager
async def running_fleet(
    environment: dict[str, str],
    services: Sequence[str] = PIPELINE,
    *,
    nodes: int = 1,
    node_hosts: Sequence[Host] = (),
    forked: bool = False,
    **settings: object,
) -> AsyncIterator[Fleet]:
    """Name a service twice for two replicas. `run_timeout=5` sets BRIEFWIRE_RUN_TIMEOUT."""
    with contextlib.ExitStack() as closing:
        folder = Path(closing.enter_context(tempfile.TemporaryDirectory()))
        servers = cluster(folder, nodes, node_hosts) if nodes > 1 else [NatsServer(folder / "nats")]
        urls = ",".join(closing.enter_context(server).url for server in servers)
        settings = {"home": folder / "home", "nats_url": urls, "nats_replicas": nodes, **settings}
        named = {f"BRIEFWIRE_{name.upper()}": str(value) for name, value in settings.items()}
        variables = without_settings() | environment | named
        closing.enter_context(mock.patch.dict(os.environ, variables, clear=True))
        fleet = Fleet(folder, servers, closing)
        async with open_bus(load_settings()) as fleet.bus, Client() as fleet.client:
            if forked:
                fleet.fork_workers()
            for service in services:
                fleet.start(service)
            await fleet.ready()
            yield fleet
