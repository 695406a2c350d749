"""How long uploads and their word counts are kept, and how a user sees and removes them."""

import asyncio
import contextlib
import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import nats.errors

from briefwire.bus import streams
from briefwire.bus.blobs import MissingContent
from briefwire.bus.drafts import settle_abandoned
from briefwire.bus.link import Link
from briefwire.bus.subjects import Address
from briefwire.bus.versions import decode
from briefwire.documents.uploads import Upload
from briefwire.errors import BriefwireError
from briefwire.schemas.base import Record
from briefwire.schemas.internal import ResearchRequested

INDEX = "index"
"""The folder of word counts in a searcher's home. A file's name begins with its document's hash."""
TIDY_SECONDS = 60

_UPLOADS = streams.prefix(streams.UPLOADS)
_ERASED = "uploads.erased"
_ID = re.compile(r"[0-9a-f]{32}")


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


async def list_uploads(link: Link) -> list[UploadInfo]:
    """Newest first."""
    runs = await runs_by_upload(link)
    infos = []
    for id, hashes in (await _stored(link)).items():
        if first := await anext(link.scan(streams.UPLOADS, f"{_UPLOADS}.{id}.>"), None):
            count, size = len(hashes), None
            with contextlib.suppress(MissingContent):
                manifest = await Upload(link, id).manifest()
                count, size = len(manifest.documents), manifest.size
            infos.append(
                UploadInfo(id=id, stored=first.at, documents=count, size=size, runs=(*runs[id],))
            )
    return sorted(infos, key=lambda info: info.stored, reverse=True)


async def runs_by_upload(link: Link, after: int = 0) -> defaultdict[str | None, list[str]]:
    """Of the runs that were requested after this place in the stream."""
    runs = defaultdict(list)
    async for stored in link.scan(streams.EVENTS, str(Address(ResearchRequested.name)), after):
        requested = decode(ResearchRequested, stored.data)
        runs[requested.request.documents].append(requested.run)
    return runs


async def delete_upload(link: Link, id: str, home: Path) -> None:
    if not (_ID.fullmatch(id) and await link.subjects(streams.UPLOADS, f"{_UPLOADS}.{id}.>")):
        raise UnknownUpload(f"there is no upload {id[:40]!r}; `briefwire uploads list` shows them")
    await erase_upload(link, id, home)


async def erase_upload(link: Link, id: str, home: Path) -> None:
    """With its word counts, which a searcher elsewhere is told to remove."""
    await Upload(link, id).remove()
    await link.client.publish(_ERASED)
    if link.private:
        await prune_index(link, home)


async def tidy_uploads(link: Link) -> None:
    """Erase those that were abandoned or have expired. The server's own expiry would not erase."""
    await settle_abandoned(link)
    oldest = datetime.now(UTC) - timedelta(days=streams.UPLOAD_DAYS)
    async for stored in link.scan(streams.UPLOADS, ">"):
        if stored.at > oldest:
            break
        await link.erase(streams.UPLOADS, stored.sequence)


async def keep_tidy(link: Link) -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        await tidy_uploads(link)


async def prune_index(link: Link, home: Path) -> None:
    """Word counts last as long as some upload holds their document."""
    if entries := await asyncio.to_thread(lambda: list((home / INDEX).glob("*"))):
        held = set[str]().union(*(await _stored(link)).values())
        for entry in entries:
            if entry.name.partition(".")[0] not in held:
                entry.unlink(missing_ok=True)


async def keep_pruned(link: Link, home: Path) -> None:
    erased = await link.client.subscribe(_ERASED)
    try:
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(TIDY_SECONDS):
                    await erased.next_msg(None)
            await prune_index(link, home)
    finally:
        with contextlib.suppress(OSError, nats.errors.Error):
            await erased.unsubscribe()


async def _stored(link: Link) -> dict[str, set[str]]:
    """By upload, the hashes of the documents that it holds any part of."""
    held = defaultdict(set)
    for subject in await link.subjects(streams.UPLOADS, f"{_UPLOADS}.*.*.*"):
        _, id, name, _ = subject.split(".")
        held[id].add(name)
    return held
