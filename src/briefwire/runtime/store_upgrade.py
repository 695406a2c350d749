"""Brings a private store of format 1 up to date. Commands wait for each other here."""

import asyncio
import base64
import json
import os
from pathlib import Path

from briefwire.bus import streams
from briefwire.bus.connection import Connection
from briefwire.bus.ledger import NOTED, Ledger
from briefwire.runtime.locks import locked

_BUCKETS = tuple(map(streams.of_bucket, streams.LASTING_BUCKETS))


async def prepare_store(bus: Connection, folder: Path) -> None:
    async with locked(folder / "upgrade.lock"):
        await streams.ensure_streams(bus, replicas=1)
        for stream in _BUCKETS:
            await _make_erasable(bus, stream, folder / f"{stream}.saved")
        bus.ledger = await _ledger(bus, folder / "ledger")


async def _make_erasable(bus: Connection, stream: str, saved: Path) -> None:
    """A bucket that refuses to erase can only be made again. Its values wait in a file."""
    if stream in bus.purge_only:
        values = {
            stored.subject: base64.b64encode(stored.data).decode()
            async for stored in bus.scan(stream, ">")
        }
        await asyncio.to_thread(_write_whole, saved, json.dumps(values))
        await bus.jetstream.delete_stream(stream)
        await streams.ensure_streams(bus, replicas=1)
    await _restore(bus, stream, saved)


async def _restore(bus: Connection, stream: str, saved: Path) -> None:
    if await asyncio.to_thread(saved.exists):
        for subject, data in json.loads(await asyncio.to_thread(saved.read_bytes)).items():
            await bus.once(stream, subject, base64.b64decode(data))
        await asyncio.to_thread(os.sync)  # nats-server 2.9 would not for two minutes.
        await asyncio.to_thread(saved.unlink)


def _write_whole(path: Path, text: str) -> None:
    with (draft := path.with_suffix(".part")).open("w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


async def _ledger(bus: Connection, folder: Path) -> Ledger:
    if not await asyncio.to_thread(folder.exists):
        (draft := folder.with_suffix(".part")).mkdir(exist_ok=True)
        for pattern in NOTED:
            async for stored in bus.scan(streams.holding(pattern), pattern):
                Ledger(draft).note(stored.subject)
        draft.rename(folder)
    return Ledger(folder)
