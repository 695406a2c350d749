"""Term counts on disk. Processes share the folder, and losing any of it only costs time."""

import os
import sys
import tempfile
import zlib
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from briefwire.digests import short_hash
from briefwire.parsing.kinds import suffix
from briefwire.schemas.pages import Document
from briefwire.services.searchers.documents.counts import Counts

MAX_BYTES = 512 * 2**20
_BLOCK_BYTES = 4096
_SUFFIX = ".counts"


class Cache:
    def __init__(self, folder: Path, language: str) -> None:
        self._folder = folder
        # Any release may parse or stem differently, so each has entries of its own.
        self._edition = (version("briefwire"), sys.byteorder, language)

    def get(self, document: Document) -> Counts | None:
        path = self._path(document)
        try:
            entry = path.read_bytes()
        except OSError:
            return None
        if entry != _sealed(entry[4:], path):
            return None
        with suppress(OSError):
            os.utime(path)
        return Counts.from_bytes(entry[4:])

    def put(self, document: Document, counts: Counts) -> None:
        path = self._path(document)
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle, draft = tempfile.mkstemp(_SUFFIX, f"{document.sha256}.", self._folder)
            with os.fdopen(handle, "wb") as file:
                file.write(_sealed(counts.to_bytes(), path))
            os.replace(draft, path)

    def trim(self) -> None:
        """Remove the entries that were used longest ago, until the rest fit."""
        entries = []
        with suppress(OSError):
            for path in self._folder.glob(f"*{_SUFFIX}"):
                with suppress(OSError):
                    status = path.stat()
                    entries.append((status.st_mtime, max(status.st_size, _BLOCK_BYTES), path))
        total = 0
        for _, size, path in sorted(entries, reverse=True):
            total += size
            if total > MAX_BYTES:
                with suppress(OSError):
                    path.unlink()

    def _path(self, document: Document) -> Path:
        edition = short_hash(*self._edition, suffix(document.name))
        return self._folder / f"{document.sha256}.{edition}{_SUFFIX}"


def _sealed(data: bytes, path: Path) -> bytes:
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(4) + data
