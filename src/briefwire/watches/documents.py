"""A watch's own copy of its documents. Uploads expire, and are deleted with their run."""

import contextlib
from collections.abc import AsyncIterator
from datetime import UTC, datetime

from briefwire.bus import streams
from briefwire.bus.blobs import Blobs
from briefwire.bus.connection import Connection
from briefwire.digests import short_hash
from briefwire.documents.collect import Collection
from briefwire.pipeline.queue import check_space
from briefwire.pipeline.uploads import Upload
from briefwire.runs.control import Runs
from briefwire.schemas.page import Manifest
from briefwire.schemas.watches import KeptDocuments
from briefwire.watches.store import subject_of


class Copy(Upload):
    """Laid out as an upload is, on the stream where nothing expires."""

    def __init__(self, bus: Connection, watch: str, name: str) -> None:
        super().__init__(bus)
        self._blobs = Blobs(bus, streams.CONTENT, f"{_owner(watch)}.{name}")

    async def stage(self, run: str) -> str:
        """The id of an upload for this run. Replicas that race all write the same one."""
        upload = Upload(self._bus, short_hash("upload", run, length=32))
        await self.copy_to(upload)
        return upload.id


@contextlib.asynccontextmanager
async def keeping(
    runs: Runs, watch: str, source: Collection | Upload | None
) -> AsyncIterator[KeptDocuments | None]:
    """The copy is erased again unless the block stores it in the watch's record."""
    if source is None:
        yield None
        return
    manifest = await manifest_of(source)
    await check_space(runs.bus, runs.settings, manifest.size)
    name = short_hash(manifest.model_dump_json())
    copy = Copy(runs.bus, watch, name)
    async with copy.draft(subject_of(watch)):
        await (copy.store(source) if isinstance(source, Collection) else source.copy_to(copy))
        yield KeptDocuments(name=name, count=len(manifest.documents), uploaded=datetime.now(UTC))


async def manifest_of(source: Collection | Upload) -> Manifest:
    return source.manifest if isinstance(source, Collection) else await source.manifest()


async def remove_copies(bus: Connection, watch: str) -> None:
    await Blobs(bus, streams.CONTENT, _owner(watch)).remove()


def _owner(watch: str) -> str:
    return f"watch-{watch}"
