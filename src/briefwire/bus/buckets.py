from pydantic import BaseModel

from briefwire.bus import streams
from briefwire.bus.connection import Connection
from briefwire.bus.versions import Model, decode


class Bucket:
    """Typed records in a KV bucket, under a common prefix.

    It reads from the leader and removes keys without a marker, which the client's KV does not.
    """

    def __init__(self, bus: Connection, name: str, *prefix: str) -> None:
        self._bus = bus
        self._stream = streams.of_bucket(name)
        self._prefix = ".".join(["$KV", name, *prefix, ""])

    async def once(self, key: str, value: Model) -> Model:
        """Store the value unless the key has one. Returns the value that counts."""
        data = value.model_dump_json().encode()
        return decode(type(value), await self._bus.once(self._stream, self._prefix + key, data))

    async def put(self, key: str, value: BaseModel) -> None:
        await self._bus.replace(self._stream, self._prefix + key, value.model_dump_json().encode())

    async def renew(self, key: str, value: BaseModel) -> None:
        """Like `put`, in a bucket that keeps one value for a key and holds nothing to erase."""
        await self._bus.put(self._prefix + key, value.model_dump_json().encode())

    async def get(self, key: str, kind: type[Model]) -> Model | None:
        stored = await self._bus.last(self._stream, self._prefix + key)
        return decode(kind, stored.data) if stored and stored.data else None

    async def items(self, kind: type[Model], pattern: str = ">") -> dict[str, Model]:
        found = {
            stored.subject.removeprefix(self._prefix): decode(kind, stored.data)
            async for stored in self._bus.scan(self._stream, self._prefix + pattern)
            if stored.data
        }
        return dict(sorted(found.items()))

    async def remove(self, pattern: str = ">") -> None:
        await self._bus.erase_all(self._stream, self._prefix + pattern)
