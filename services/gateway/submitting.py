"""Starts a run for a caller over HTTP, who can be told at once what the bus could only log."""

from fastapi import HTTPException

from briefwire.bus.blobs import MissingContent
from briefwire.documents.uploads import Upload
from briefwire.errors import UsageError
from briefwire.schemas.request import ResearchRequest
from briefwire.services.gateway.context import Context

# A sender that retries from the top uploads its files again.
_MAY_DIFFER = {"documents"}


async def submit(gateway: Context, request: ResearchRequest) -> str:
    if request.documents:
        try:
            await Upload(gateway.link, request.documents).manifest()
        except MissingContent as error:
            raise UsageError(f"documents: {error}") from None
    log, first = await gateway.runs.place(request, None, resume=False)
    if not first:
        raise HTTPException(409, "id: the run with this key was deleted; use a new key")
    # A key used by mistake must not be answered with a run on something else.
    if first.request.model_dump(exclude=_MAY_DIFFER) != request.model_dump(exclude=_MAY_DIFFER):
        raise HTTPException(409, "id: this key was used for a different request")
    return log.run
