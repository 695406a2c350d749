"""A watch's own copy of its documents. Uploads expire, and are deleted with their run."""

from datetime import UTC, datetime

from briefwire.bus import streams
from briefwire.bus.blobs import Blobs
from briefwire.bus.link import Link
from briefwire.digests import short_hash
from briefwire.documents import Collection
from briefwire.schemas.pages import Manifest
from briefwire.schemas.watches import KeptDocuments
from briefwire.uploads import Upload

_MANIFEST = "manifest"


class Copy(Upload):
    """Laid out as an upload is, on the stream where nothing expires."""

    def __init__(self, link: Link, watch: str, name: str) -> None:
        super().__init__(link)
        self._link = link
        self._blobs = Blobs(link, streams.CONTENT, f"{_owner(watch)}.{name}")

    async def stage(self, run: str) -> str:
        """The id of an upload for this run. Replicas that race all write the same one."""
        upload = Upload(self._link, short_hash("upload", run, length=32))
        await _transfer(self, upload)
        return upload.id


async def keep(link: Link, watch: str, source: Collection | Upload) -> KeptDocuments:
    manifest = await manifest_of(source)
    name = short_hash(manifest.model_dump_json())
    copy = Copy(link, watch, name)
    await (copy.store(source) if isinstance(source, Collection) else _transfer(source, copy))
    return KeptDocuments(name=name, count=len(manifest.documents), uploaded=datetime.now(UTC))


async def manifest_of(source: Collection | Upload) -> Manifest:
    return source.manifest if isinstance(source, Collection) else await source.manifest()


async def remove_copies(link: Link, watch: str) -> None:
    await Blobs(link, streams.CONTENT, _owner(watch)).remove()


async def _transfer(source: Upload, target: Upload) -> None:
    manifest = await source.manifest()
    for document in manifest.documents:
        await target._blobs.put(await source.load(document), document.sha256)
    await target._blobs.put(manifest.model_dump_json().encode(), _MANIFEST)


def _owner(watch: str) -> str:
    return f"watch-{watch}"
