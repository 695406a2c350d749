"""Runs a stack's containers as processes, with each address swapped for one on loopback."""

import contextlib
import re
import subprocess
import sys
from pathlib import Path

import httpx
import psutil

from benchmarks.support.deployments import OWN_ENVIRONMENT, PASSWORDS, ROOT
from benchmarks.support.servers import binary, free_port, until
from briefwire.bus.streams import OLDEST_CLUSTER, version_of


class LoopbackStack:
    """With a nats-server older than the image's, there is one node, which does not sync."""

    def __init__(self, stack, folder, http, closing):
        self.processes = {}
        self.http = http
        self._stack, self._folder, self._closing = stack, Path(folder), closing
        self._ports = {}
        self._folder.mkdir(exist_ok=True)
        version = version_of(subprocess.check_output([binary(), "--version"], text=True))
        self._is_old = version < OLDEST_CLUSTER
        self.nodes = stack.nats[:1] if self._is_old else stack.nats

    def address(self, container, port=8000):
        while (container, port) not in self._ports:
            if (free := free_port()) not in self._ports.values():
                self._ports[container, port] = free
        return f"127.0.0.1:{self._ports[container, port]}"

    def environment(self, container):
        env = {name: self._swapped(container, value) for name, value in container.env.items()}
        if self._is_old:
            env.pop("BRIEFWIRE_NATS_REPLICAS", None)
        return env | {"BRIEFWIRE_HOME": str(self._folder / container.name / "home")}

    def log(self, name):
        return (self._folder / name / "log").read_text()

    async def start_nats(self):
        for node in self.nodes:
            ((path, config),) = node.files.items()
            config = self._swapped(node, config).replace("/data", str(self._folder / node.name))
            # The disk here may be smaller than the volume.
            config = re.sub(r"max_file_store: .*", "", config)
            if self._is_old:
                config = re.sub(r"sync_interval: .*|(?s:cluster {.*)", "", config)
            (own := self._folder / f"{node.name}.conf").write_text(config)
            self.start(node, [binary(), *(own if word == path else word for word in node.command)])
        await self.until_healthy(self.nodes)

    async def restart_nats(self):
        """One node at a time, as a rollout does."""
        for node in self.nodes:
            (process := self.processes[node.name]).terminate()
            await until(lambda process=process: process.poll() is not None)
            self.start(node, process.args)
            await self.until_healthy([node])

    def start(self, container, command=None):
        if command is None:
            program, *words = (self._swapped(container, word) for word in container.command)
            command = [sys.executable, *([] if program == "python" else ["-m", program]), *words]
        (folder := self._folder / container.name).mkdir(exist_ok=True)
        env = OWN_ENVIRONMENT | self.environment(container)
        with (folder / "log").open("a") as log:
            process = psutil.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        self.processes[container.name] = process
        self._closing.callback(process.wait)
        self._closing.callback(lambda: process.poll() is None and process.kill())
        return process

    async def until_healthy(self, containers):
        for container in containers:
            for url in container.probes:
                await until(lambda c=container, url=url: self._answers(c, url), 150)

    async def until_working(self):
        await self.until_healthy(self._stack.services)
        for name in (one.name for one in self._stack.services if "worker" in one.command):
            await until(lambda name=name: "worker ready" in self.log(name))

    async def stop_services(self):
        """As the platform does it. Gives the exit codes."""
        processes = {one.name: self.processes[one.name] for one in self._stack.services}
        for process in processes.values():
            process.terminate()
        await until(lambda: all(process.poll() is not None for process in processes.values()))
        return {name: process.returncode for name, process in processes.items()}

    async def api(self, method, path, **options):
        headers = {"authorization": f"Bearer {PASSWORDS['BRIEFWIRE_API_TOKEN']}"}
        url = f"http://{self.address('gateway')}{path}"
        return (await self.http.request(method, url, headers=headers, **options)).raise_for_status()

    async def research(self, topic, **options):
        posted = await self.api("POST", "/webhook/research", json={"topic": topic, **options})
        run = f"/api/runs/{posted.json()['run']}"
        await self.api("GET", f"{run}/events")
        return (await self.api("GET", f"{run}/report.json")).json()

    async def _answers(self, container, url):
        assert self.processes[container.name].poll() is None, self.log(container.name)
        with contextlib.suppress(httpx.TransportError):
            return (await self.http.get(self._swapped(container, url))).status_code == 200

    def _swapped(self, container, text):
        def own(match):
            return self.address(container.name, int(match[1]))

        def nats(match):
            return "@" + self.address(match[1] or self.nodes[0].name, int(match[2]))

        if text == "8000":
            return self.address(container.name).partition(":")[2]
        text = re.sub(r"(?:0\.0\.0\.0|127\.0\.0\.1):(4222|6222|8222|8000)\b", own, text)
        text = re.sub(r"@(?:nats|(nats-\d)\.nats-peers):(\d+)", nats, text)
        return text.replace("0.0.0.0", "127.0.0.1").replace("/opt/briefwire", str(ROOT / "deploy"))


@contextlib.asynccontextmanager
async def running_stack(stack, folder):
    async with httpx.AsyncClient(trust_env=False, timeout=600) as http:
        with contextlib.ExitStack() as closing:
            running = LoopbackStack(stack, folder, http, closing)
            await running.start_nats()
            for container in stack.services:
                running.start(container)
            await running.until_working()
            yield running
