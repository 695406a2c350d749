"""Runs the real command, as a user would."""

import asyncio
import contextlib
import json
import os
import sys
from dataclasses import dataclass


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def briefing(self):
        return json.loads(self.out)


class Command:
    def __init__(self, process):
        self.process = process
        self.err = ""
        self._reading = asyncio.gather(process.stdout.read(), self._read_errors())

    async def _read_errors(self):
        while chunk := await self.process.stderr.read(65536):
            self.err += chunk.decode(errors="replace")

    async def result(self):
        code = await self.process.wait()
        out, _ = await self._reading
        return Result(code, out.decode(errors="replace"), self.err)

    async def kill(self):
        with contextlib.suppress(ProcessLookupError):
            self.process.kill()
        return await self.result()


class Commands:
    """`await briefwire("runs", "list")` runs one to its end; `start` leaves one running."""

    def __init__(self):
        self._started = []

    async def start(self, *arguments, env=None, typed=b"", cwd=None):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "briefwire", *map(str, arguments)),
            env=os.environ | (env or {}),
            cwd=cwd,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        process.stdin.write(typed)
        process.stdin.close()
        self._started.append(command := Command(process))
        return command

    async def __call__(self, *arguments, **options):
        return await (await self.start(*arguments, **options)).result()

    async def aclose(self):
        await asyncio.gather(*(command.kill() for command in self._started))
