"""Runs a command as a user would, and measures it with all of its children."""

import asyncio
import contextlib
import json
import os
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

BRIEFWIRE = str(Path(sys.executable).with_name("briefwire"))


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float
    """The peak of the summed resident memory of the process tree, if it was watched."""
    output: bytes

    @property
    def briefing(self) -> dict:
        return json.loads(self.output)


def only(settings: dict[str, str]) -> dict[str, str]:
    """An environment with these settings, and none of the developer's keys."""
    kept = ("PATH", "HOME", "LANG", "BRIEFWIRE_NATS_SERVER")
    return {name: os.environ[name] for name in kept if name in os.environ} | settings


async def measure(
    *command: str, env: dict[str, str] | None = None, memory: bool = False
) -> Measured:
    with tempfile.TemporaryDirectory() as folder:
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
        began = time.perf_counter()
        process = await asyncio.create_subprocess_exec(*command, env=env, cwd=folder, **pipes)
        talking, peak = asyncio.ensure_future(process.communicate()), 0
        while memory and not talking.done():
            peak = max(peak, _resident(process.pid))
            await asyncio.wait([talking], timeout=0.1)
        output, errors = await talking
        seconds = time.perf_counter() - began
    if process.returncode not in (0, 3):
        raise RuntimeError(
            f"{command[:2]} exited with {process.returncode}: {errors.decode()[-2000:]}"
        )
    return Measured(seconds, peak / 2**20, output)


async def research(topic: str, *flags: str, **options: object) -> Measured:
    return await measure(BRIEFWIRE, "research", topic, "--fresh", "--json", *flags, **options)


def _resident(pid: int) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (root := psutil.Process(pid), *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_info().rss
    return total
