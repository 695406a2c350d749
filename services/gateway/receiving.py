"""Files from a form or the API, put under the same rules as those named on the command line."""

import asyncio
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.datastructures import UploadFile

from briefwire.characters import within_bytes
from briefwire.documents.collecting import Collection, collect
from briefwire.documents.uploads import Upload
from briefwire.errors import Full, UsageError
from briefwire.schemas.pages import Manifest
from briefwire.services.gateway.context import Context
from briefwire.source_names import DOCUMENTS
from briefwire.steps.queueing import check_room, check_space

_STEM_BYTES, _SUFFIX_BYTES = 180, 20


async def receive(gateway: Context, files: Sequence[UploadFile]) -> tuple[str, Manifest]:
    """Stores the readable files. Returns the upload's id, and what it holds and skipped."""
    if gateway.settings.sources and DOCUMENTS not in gateway.settings.sources:
        raise UsageError("files: documents is not among the sources that BRIEFWIRE_SOURCES allows")
    await check_room(gateway.link, gateway.settings)
    with TemporaryDirectory(prefix="briefwire-") as folder:
        collection = await asyncio.to_thread(_collect, files, Path(folder))
        if not collection.manifest.documents:
            first = collection.manifest.skipped[0]
            raise UsageError(f"files: none can be read; {first.name}: {first.reason}")
        await check_space(gateway.link, gateway.settings, collection.manifest.size)
        async with (upload := Upload(gateway.link)).draft():
            await upload.store(collection)
    return upload.id, collection.manifest


def _collect(files: Sequence[UploadFile], folder: Path) -> Collection:
    paths = []
    for file in files:
        stem, suffix = _plain_name(file.filename or "")
        path, number = folder / f"{stem}{suffix}", 1
        while path.exists():
            number += 1
            path = folder / f"{stem} ({number}){suffix}"
        try:
            with path.open("xb") as copy:
                shutil.copyfileobj(file.file, copy)
        except OSError as error:
            raise Full(f"the server cannot keep the files just now: {error.strerror}") from None
        paths.append(path)
    return collect(paths)


def _plain_name(given: str) -> tuple[str, str]:
    """The stem and suffix of the last part alone, so that a name can never be a path."""
    name = re.sub(r"[\x00-\x1f]", "", re.split(r"[/\\]", given)[-1]).strip()
    stem, suffix = os.path.splitext(name)
    stem = within_bytes(stem, _STEM_BYTES)
    return stem if stem.strip(".") else "document", within_bytes(suffix, _SUFFIX_BYTES)
