import asyncio
import hashlib
import zlib

from briefwire.bus.connection import Connection
from briefwire.bus.streams import prefix
from briefwire.errors import Failure

CHUNK = 768 * 1024


class MissingContent(Failure):
    """The content has expired or was deleted."""


class Blobs:
    """One owner's large values, as write-once compressed chunks named by their content."""

    def __init__(self, bus: Connection, stream: str, owner: str) -> None:
        self._bus = bus
        self.stream = stream
        self.owner = owner
        self._prefix = f"{prefix(stream)}.{owner}"

    async def put(self, data: bytes, name: str | None = None) -> str:
        """Returns the name: the SHA-256 of the data, unless one is given."""
        name = name or hashlib.sha256(data).hexdigest()
        # A short chunk marks the end. Chunk 0 goes last, so that a value is whole or absent.
        for index in reversed(range(len(data) // CHUNK + 1)):
            chunk = data[index * CHUNK : (index + 1) * CHUNK]
            packed = await asyncio.to_thread(zlib.compress, chunk, 1)
            await self._bus.once(self.stream, f"{self._prefix}.{name}.{index}", packed)
        return name

    async def get(self, name: str) -> bytes:
        chunks: list[bytes] = []
        while not chunks or len(chunks[-1]) == CHUNK:
            stored = await self._bus.last(self.stream, f"{self._prefix}.{name}.{len(chunks)}")
            if stored is None:
                raise MissingContent("the stored content has expired or was deleted")
            chunks.append(zlib.decompress(stored.data))
        return b"".join(chunks)

    async def remove(self) -> None:
        await self._bus.erase_all(self.stream, f"{self._prefix}.>")
