"""Documents on the bus, so that no worker needs the caller's disk: stored, listed and erased."""

import asyncio
import contextlib
import re
import secrets
from collections import defaultdict
from contextlib import AbstractAsyncContextManager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import nats.errors

from briefwire.bus import streams
from briefwire.bus.blobs import Blobs, MissingContent
from briefwire.bus.connection import Connection
from briefwire.bus.drafts import draft, settle_abandoned
from briefwire.bus.subjects import Address
from briefwire.bus.versions import decode
from briefwire.concurrency import together
from briefwire.documents.collect import Collection
from briefwire.errors import BriefwireError
from briefwire.schemas.base import Record
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.schemas.page import Document, Manifest

_MANIFEST = "manifest"
_AT_ONCE = 8

INDEX = "index"
"""The folder of the caches in a searcher's home. A file's name begins with its document's hash."""
TIDY_SECONDS = 60

_UPLOADS = streams.prefix(streams.UPLOADS)
_ERASED = "uploads.erased"
_ID = re.compile(r"[0-9a-f]{32}")


class Upload:
    _smallest_shared = 256 * 1024
    """Each question on a folder uploads it anew. Sharing a smaller file costs more than a copy."""

    def __init__(self, bus: Connection, id: str | None = None) -> None:
        self.id = id or secrets.token_hex(16)
        self._bus = bus
        self._blobs = Blobs(bus, streams.UPLOADS, self.id)

    def draft(self, named_in: str = "") -> AbstractAsyncContextManager[None]:
        """Encloses the storing of this upload, and of the request or watch that is to name it."""
        return draft(self._bus, self._blobs, named_in)

    async def store(self, collection: Collection) -> None:
        waiting = iter(collection.manifest.documents)

        async def send() -> None:
            for document in waiting:
                await self._keep(document, collection.read(document))

        await together([send() for _ in range(_AT_ONCE)])
        await self._blobs.put(collection.manifest.model_dump_json().encode(), _MANIFEST)

    async def copy_to(self, target: "Upload") -> None:
        manifest = await self.manifest()
        for document in manifest.documents:
            await target._blobs.share(await self.load(document))
        await target._blobs.put(manifest.model_dump_json().encode(), _MANIFEST)

    async def _keep(self, document: Document, data: bytes) -> None:
        if len(data) >= self._smallest_shared:
            await self._blobs.share(data)
        else:
            await self._blobs.put(data, document.sha256)

    async def manifest(self) -> Manifest:
        try:
            return decode(Manifest, await self._blobs.get(_MANIFEST))
        except MissingContent:
            days = streams.UPLOAD_DAYS
            raise MissingContent(f"there is no such upload; they are kept {days} days") from None

    async def load(self, document: Document) -> bytes:
        return await self._blobs.get(document.sha256)

    async def remove(self) -> None:
        await self._blobs.remove()


class UnknownUpload(BriefwireError):
    """No upload has this id."""


class UploadInfo(Record):
    id: str
    stored: datetime
    documents: int
    size: int | None
    """In bytes. None if the upload was never finished."""
    runs: tuple[str, ...]
    """Those that were given it."""


async def list_uploads(bus: Connection) -> list[UploadInfo]:
    """Newest first."""
    runs = await runs_by_upload(bus)
    infos = []
    for id, hashes in (await _stored(bus)).items():
        if first := await anext(bus.scan(streams.UPLOADS, f"{_UPLOADS}.{id}.>"), None):
            count, size = len(hashes), None
            with contextlib.suppress(MissingContent):
                manifest = await Upload(bus, id).manifest()
                count, size = len(manifest.documents), manifest.size
            infos.append(
                UploadInfo(id=id, stored=first.at, documents=count, size=size, runs=(*runs[id],))
            )
    return sorted(infos, key=lambda info: info.stored, reverse=True)


async def runs_by_upload(bus: Connection, after: int = 0) -> defaultdict[str | None, list[str]]:
    """Of the runs that were requested after this place in the stream."""
    runs = defaultdict(list)
    async for stored in bus.scan(streams.EVENTS, str(Address(ResearchRequested.name)), after):
        requested = decode(ResearchRequested, stored.data)
        runs[requested.request.documents].append(requested.run)
    return runs


async def delete_upload(bus: Connection, id: str, home: Path) -> None:
    if not (_ID.fullmatch(id) and await bus.subjects(streams.UPLOADS, f"{_UPLOADS}.{id}.>")):
        raise UnknownUpload(f"there is no upload {id[:40]!r}; `briefwire uploads list` shows them")
    await erase_upload(bus, id, home)


async def erase_upload(bus: Connection, id: str, home: Path) -> None:
    """With its cache entries, which a searcher elsewhere is told to remove."""
    await Upload(bus, id).remove()
    await bus.client.publish(_ERASED)
    if bus.private:
        await prune_index(bus, home)


async def tidy_uploads(bus: Connection) -> None:
    """Erase those that were abandoned or have expired. The server's own expiry would not erase."""
    await settle_abandoned(bus)
    oldest = datetime.now(UTC) - timedelta(days=streams.UPLOAD_DAYS)
    async for stored in bus.scan(streams.UPLOADS, ">"):
        if stored.at > oldest:
            break
        if _ID.fullmatch(id := stored.subject.split(".")[1]):
            await Upload(bus, id).remove()


async def keep_tidy(bus: Connection) -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        await tidy_uploads(bus)


async def prune_index(bus: Connection, home: Path) -> None:
    """A cache entry lasts as long as some upload holds its document."""
    if entries := await asyncio.to_thread(lambda: list((home / INDEX).glob("*"))):
        held = set[str]().union(*(await _stored(bus)).values())
        for entry in entries:
            if entry.name.partition(".")[0] not in held:
                entry.unlink(missing_ok=True)


async def keep_pruned(bus: Connection, home: Path) -> None:
    erased = await bus.client.subscribe(_ERASED)
    try:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(TIDY_SECONDS):
                    await erased.next_msg(None)
            await prune_index(bus, home)
    finally:
        with contextlib.suppress(OSError, nats.errors.Error):
            await erased.unsubscribe()


async def _stored(bus: Connection) -> dict[str, set[str]]:
    """By upload, the hashes of the documents that it holds any part of."""
    held = defaultdict(set)
    for subject in await bus.subjects(streams.UPLOADS, f"{_UPLOADS}.*.*.*"):
        _, id, name, _ = subject.split(".")
        held[id].add(name)
    return held
