"""Takes a request and its files over HTTP, where a caller can be refused at once."""

import asyncio
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import HTTPException
from starlette.datastructures import UploadFile

from briefwire.bus.blobs import MissingContent
from briefwire.documents.collect import Collection, collect
from briefwire.errors import Full, UsageError
from briefwire.pipeline.queue import check_room, check_space
from briefwire.pipeline.uploads import Upload
from briefwire.schemas.page import Manifest
from briefwire.schemas.request import ResearchRequest
from briefwire.services.gateway.context import Context
from briefwire.source_names import DOCUMENTS
from briefwire.text.characters import one_line
from briefwire.text.shorten import within_bytes

# A sender that retries from the top uploads its files again.
_MAY_DIFFER = {"documents"}

_STEM_BYTES, _SUFFIX_BYTES = 180, 20


async def submit(gateway: Context, request: ResearchRequest) -> str:
    if request.documents:
        try:
            await Upload(gateway.bus, request.documents).manifest()
        except MissingContent as error:
            raise UsageError(f"documents: {error}") from None
    log, first = await gateway.runs.place(request, None, resume=False)
    if not first:
        raise HTTPException(409, "id: the run with this key was deleted; use a new key")
    # A key used by mistake must not be answered with a run on something else.
    if first.request.model_dump(exclude=_MAY_DIFFER) != request.model_dump(exclude=_MAY_DIFFER):
        raise HTTPException(409, "id: this key was used for a different request")
    return log.run


async def receive(gateway: Context, files: Sequence[UploadFile]) -> tuple[str, Manifest]:
    """Stores the readable files. Returns the upload's id, and what it holds and skipped."""
    if gateway.settings.sources and DOCUMENTS not in gateway.settings.sources:
        raise UsageError("files: documents is not among the sources that BRIEFWIRE_SOURCES allows")
    await check_room(gateway.bus, gateway.settings)
    with TemporaryDirectory(prefix="briefwire-") as folder:
        collection = await asyncio.to_thread(_collect, files, Path(folder))
        if not collection.manifest.documents:
            first = collection.manifest.skipped[0]
            raise UsageError(f"files: none can be read; {first.name}: {first.reason}")
        await check_space(gateway.bus, gateway.settings, collection.manifest.size)
        async with (upload := Upload(gateway.bus)).draft():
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
    name = one_line(re.split(r"[/\\]", given)[-1])
    stem, suffix = os.path.splitext(name)
    stem = within_bytes(stem, _STEM_BYTES)
    return stem if stem.strip(".") else "document", within_bytes(suffix, _SUFFIX_BYTES)
