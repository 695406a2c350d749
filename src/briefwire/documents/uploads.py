"""Documents on the bus, so that no worker needs the caller's disk."""

import secrets
from contextlib import AbstractAsyncContextManager

from briefwire.bus import streams
from briefwire.bus.blobs import Blobs, MissingContent
from briefwire.bus.drafts import draft
from briefwire.bus.link import Link
from briefwire.bus.versions import decode
from briefwire.documents.collecting import Collection
from briefwire.schemas.pages import Document, Manifest
from briefwire.tasks import together

_MANIFEST = "manifest"
_AT_ONCE = 8


class Upload:
    def __init__(self, link: Link, id: str | None = None) -> None:
        self.id = id or secrets.token_hex(16)
        self._link = link
        self._blobs = Blobs(link, streams.UPLOADS, self.id)

    def draft(self, named_in: str = "") -> AbstractAsyncContextManager[None]:
        """Encloses the storing of this upload, and of the request or watch that is to name it."""
        return draft(self._link, self._blobs, named_in)

    async def store(self, collection: Collection) -> None:
        waiting = iter(collection.manifest.documents)

        async def send() -> None:
            for document in waiting:
                await self._blobs.put(collection.read(document), document.sha256)

        await together([send() for _ in range(_AT_ONCE)])
        await self._blobs.put(collection.manifest.model_dump_json().encode(), _MANIFEST)

    async def copy_to(self, target: "Upload") -> None:
        manifest = await self.manifest()
        for document in manifest.documents:
            await target._blobs.put(await self.load(document), document.sha256)
        await target._blobs.put(manifest.model_dump_json().encode(), _MANIFEST)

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
