"""One server for each data folder, owned by whichever command needs it first."""

import asyncio
import contextlib
import json
import os
import secrets
import subprocess
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from briefwire.bus.disk import check_disk
from briefwire.bus.streams import SYNCING_SERVER
from briefwire.errors import Unavailable
from briefwire.runtime.locks import try_lock
from briefwire.runtime.nats_binary import find_server, server_version

START_SECONDS = 120
STOP_SECONDS = 5

# The shell waits on a pipe from this process, and stops the server when the pipe closes. That
# happens however this process dies, on Linux and macOS alike. A server that has run out of disk
# ignores the request, and is killed. When the server has gone, the shell ends its whole group,
# any of which would otherwise hold the lock against the next server.
_LEASH = f"""
exec 3<&0
"$@" 3<&- </dev/null &
server=$!
{{ read -r _ <&3; kill "$server"; sleep {STOP_SECONDS}; kill -9 "$server"; }} &
wait "$server"
kill -9 0
"""


class PrivateServer:
    def __init__(self, home: Path, binary: Path | None, say: Callable[[str], None]) -> None:
        self.folder = home / "nats"
        self._binary = binary
        self._say = say
        self._process: subprocess.Popen[bytes] | None = None

    async def url(self) -> str:
        """Where the server listens, once this command or another has started it."""
        try:
            self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.folder.mkdir(exist_ok=True, mode=0o700)
            self._keep_to_owner()
            async with asyncio.timeout(START_SECONDS):
                while not (url := await self._start_or_find()):
                    await asyncio.sleep(0.02)
                return url
        except TimeoutError:
            raise Unavailable(f"nats-server did not start; see {self._log}") from None
        except OSError as error:
            check_disk(self.folder.parent)
            where = self.folder.parent
            raise Unavailable(f"cannot use {where} (BRIEFWIRE_HOME): {error.strerror}") from None

    async def stop(self) -> None:
        if (process := self._process) and process.stdin:
            self._process = None
            process.stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                await asyncio.to_thread(process.wait, 2 * STOP_SECONDS)

    @property
    def is_ours(self) -> bool:
        return self._process is not None

    def _keep_to_owner(self) -> None:
        """A `.env` may name a folder that somebody else has laid out."""
        if self.folder.stat().st_uid != os.geteuid():
            raise Unavailable(f"{self.folder} belongs to another user; set BRIEFWIRE_HOME")
        self.folder.chmod(0o700)

    async def _start_or_find(self) -> str | None:
        # Two servers on one store both start, and lose messages. The server inherits the lock.
        lock = try_lock(self.folder / "server.lock")
        if lock is None:
            return await self._running_url()
        try:
            await self.stop()
            process = self._process = await self._start(lock)
        finally:
            os.close(lock)
        while not (url := await self._running_url()):
            if process.poll() is not None:
                check_disk(self.folder.parent)
                said = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise Unavailable(f"nats-server stopped as it started: {said}")
            await asyncio.sleep(0.01)
        return url

    async def _start(self, lock: int) -> "subprocess.Popen[bytes]":
        binary = await asyncio.to_thread(find_server, self._binary, self._say)
        for stale in (*self.folder.glob("*.ports"), self._config, self._log):
            stale.unlink(missing_ok=True)
        # Its own limit, three quarters of the free disk, would refuse a store that has outgrown it.
        jetstream: dict[str, object] = {"store_dir": str(self.folder), "max_file_store": 2**50}
        if server_version(binary) >= SYNCING_SERVER:
            jetstream["sync_interval"] = "always"
        config = {
            "listen": "127.0.0.1:-1",
            "ports_file_dir": str(self.folder),
            "authorization": {"token": f"t{secrets.token_hex(24)}"},
            "jetstream": jetstream,
        }
        self._config.touch(mode=0o600)
        self._config.write_text(json.dumps(config, indent=2, ensure_ascii=False), encoding="utf-8")
        with self._log.open("wb") as log:
            return subprocess.Popen(  # noqa: ASYNC220 (it must outlive this event loop's tasks)
                ["/bin/sh", "-c", _LEASH, "sh", binary, "--config", self._config],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                # Ctrl-C is for the command, which still needs the server to stop cleanly.
                start_new_session=True,
            )

    async def _running_url(self) -> str | None:
        try:
            (ports,) = self.folder.glob("*.ports")
            address = urlsplit(json.loads(ports.read_bytes())["nats"][0])
            token = json.loads(self._config.read_bytes())["authorization"]["token"]
            # The file of a killed server stays until the next one starts.
            _, writer = await asyncio.open_connection(address.hostname, address.port)
        except (OSError, ValueError, KeyError):
            return None
        writer.close()
        return f"nats://{token}@{address.netloc}"

    @property
    def _config(self) -> Path:
        return self.folder / "server.conf"

    @property
    def _log(self) -> Path:
        return self.folder / "server.log"
