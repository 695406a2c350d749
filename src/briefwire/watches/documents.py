"""A watch's own copy of its documents. Uploads expire, and are deleted with their run."""

import contextlib
from collections.abc import AsyncIterator
from datetime import UTC, datetime

from briefwire.bus.connection import Connection
from briefwire.digests import short_hash
from briefwire.documents.collect import Collection
from briefwire.pipeline.baseline import content_of
from briefwire.pipeline.queue import check_space
from briefwire.pipeline.uploads import Upload
from briefwire.pipeline.watches import subject_of
from briefwire.runs.control import Runs
from briefwire.schemas.page import Manifest
from briefwire.schemas.watches import KeptDocuments


class Copy(Upload):
    """Laid out as an upload is, on the stream where nothing expires."""

    _smallest_shared = 0

    def __init__(self, bus: Connection, watch: str, name: str) -> None:
        super().__init__(bus)
        self._blobs = content_of(bus, watch, name)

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
        count, now = len(manifest.documents), datetime.now(UTC)
        yield KeptDocuments(name=name, count=count, uploaded=now, origin=manifest.origin)


async def manifest_of(source: Collection | Upload) -> Manifest:
    return source.manifest if isinstance(source, Collection) else await source.manifest()
