"""Saves Briefwire's streams to a folder through JetStream's snapshot API, or restores them."""

import argparse
import asyncio
import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

import nats.errors

from briefwire.bus import streams
from briefwire.bus.connection import Connection
from briefwire.errors import BriefwireError, UsageError, describe
from briefwire.runtime.connect import open_bus
from briefwire.runtime.logs import configure_logs
from briefwire.settings import load_settings

INDEX = "backup.json"
CHUNK = 128 * 1024
WAIT_SECONDS = 600

# Runs go on meanwhile. What is referred to is written before what refers to it, so saving in the
# opposite order leaves no reference dangling.
IN_ORDER = (
    streams.INTAKE,
    f"KV_{streams.WATCHES}",
    f"KV_{streams.TOPICS}",
    streams.EVENTS,
    f"KV_{streams.RUNS}",
    streams.UPLOADS,
    streams.CONTENT,
)


async def save(bus: Connection, folder: Path) -> None:
    _make_empty(folder)
    index = {name: await _save_stream(bus, name, _archive(folder, name)) for name in IN_ORDER}
    # Written last, so that a backup which was cut short cannot be restored.
    (folder / INDEX).write_text(json.dumps(index, indent=1))


async def restore(bus: Connection, folder: Path, replicas: int) -> None:
    """Nothing is touched until the whole backup is known to be sound, and the store empty."""
    for name, saved in (index := _read_index(folder)).items():
        if _digest(archive := _archive(folder, name)) != saved["sha256"]:
            raise UsageError(f"{archive} is damaged")
        if (await bus.jetstream.stream_info(name)).state.messages:
            raise UsageError(f"the stream {name} holds messages; restore into an empty store")
    for name, saved in index.items():
        await bus.jetstream.delete_stream(name)
        config = saved["config"] | {"num_replicas": replicas}
        if name.startswith(streams.of_bucket("")):
            # Those of format 1 could not erase, and that cannot be changed in a bucket that exists.
            config |= {"deny_delete": False, "max_msgs_per_subject": streams.REVISIONS}
        request = {"config": config, "state": saved["state"]}
        subject = (await _ask(bus, f"$JS.API.STREAM.RESTORE.{name}", request))["deliver_subject"]
        with _archive(folder, name).open("rb") as file:
            while chunk := file.read(CHUNK):
                if refusal := (await bus.client.request(subject, chunk, WAIT_SECONDS)).data:
                    raise BriefwireError(f"NATS refused {name}: {refusal.decode()}")
        await _ask(bus, subject, None)
    for name in index:
        await _await_replicas(bus, name, replicas)


async def _await_replicas(bus: Connection, name: str, replicas: int) -> None:
    """One node is sent the stream, and the others copy it from there."""
    while replicas > 1:
        await asyncio.sleep(1)
        cluster = (await bus.patiently(lambda: bus.jetstream.stream_info(name))).cluster
        peers = (cluster.replicas if cluster else None) or []
        if sum(bool(peer.current) and not peer.lag for peer in peers) == replicas - 1:
            return


async def _save_stream(bus: Connection, name: str, archive: Path) -> dict[str, Any]:
    chunks = await bus.client.subscribe(inbox := bus.client.new_inbox())
    # The server would copy consumers last, when they may be past events that the copy lacks.
    request = {"deliver_subject": inbox, "chunk_size": CHUNK, "no_consumers": True}
    snapshot = await _ask(bus, f"$JS.API.STREAM.SNAPSHOT.{name}", request)
    with archive.open("wb") as file:
        while (chunk := await chunks.next_msg(WAIT_SECONDS)).data:
            file.write(chunk.data)
            if chunk.reply:
                await chunk.respond(b"")
    await chunks.unsubscribe()
    if (chunk.headers or {}).get("Status", "204") != "204":
        raise BriefwireError(f"the snapshot of {name} was cut short: {chunk.headers}")
    return {"config": snapshot["config"], "state": snapshot["state"], "sha256": _digest(archive)}


async def _ask(bus: Connection, subject: str, request: dict[str, Any] | None) -> Any:
    body = json.dumps(request).encode() if request else b""
    reply = json.loads((await bus.client.request(subject, body, WAIT_SECONDS)).data)
    if error := reply.get("error"):
        raise BriefwireError(f"NATS refused {subject}: {error['description']}")
    return reply


def _make_empty(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise UsageError(f"{folder} is not empty")


def _read_index(folder: Path) -> dict[str, Any]:
    try:
        index = json.loads((folder / INDEX).read_text())
        return {name: index[name] for name in IN_ORDER}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        raise UsageError(f"{folder} holds no whole backup: {INDEX} is missing or damaged") from None


def _archive(folder: Path, stream: str) -> Path:
    return folder / f"{stream}.tar.s2"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


async def main(action: str, folder: Path) -> None:
    if not (settings := load_settings()).nats_url:
        raise UsageError("set BRIEFWIRE_NATS_URL; without a shared server, copy BRIEFWIRE_HOME")
    async with open_bus(settings) as bus:
        if action == "save":
            await save(bus, folder)
        else:
            await restore(bus, folder, settings.nats_replicas)
    print(f"Saved to {folder}." if action == "save" else f"Restored from {folder}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["save", "restore"])
    parser.add_argument("folder", type=Path)
    configure_logs("warning")
    os.umask(0o077)  # A backup holds private documents, and the addresses that watches notify.
    try:
        asyncio.run(main(**vars(parser.parse_args())))
    except (BriefwireError, OSError, nats.errors.Error) as error:
        sys.exit(f"Error: {describe(error)}")
