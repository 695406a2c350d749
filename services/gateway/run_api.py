"""The webhook and the JSON API."""

import asyncio
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import (
    APIRouter,
    Body,
    Header,
    HTTPException,
    Path,
    Query,
    Request,
    Response,
    UploadFile,
)

from briefwire.errors import BriefwireError, UsageError
from briefwire.export.file_names import file_stem
from briefwire.export.formats import FORMATS, USUAL_FORMATS
from briefwire.pipeline import uploads
from briefwire.runs.damage import find_damage
from briefwire.runs.review import current_plan
from briefwire.runs.status import describe_run, find_run
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.plan import Plan
from briefwire.services.gateway import bodies
from briefwire.services.gateway.bodies import RunId
from briefwire.services.gateway.callbacks import callback_state
from briefwire.services.gateway.context import Gateway
from briefwire.services.gateway.guard import WEBHOOK
from briefwire.services.gateway.intake import receive, submit
from briefwire.services.gateway.readiness import check_models
from briefwire.services.gateway.served import served_briefing

FormatName = Annotated[
    str, Path(pattern=f"^({'|'.join(FORMATS)})$", json_schema_extra={"enum": [*FORMATS]})
]

_REPORT: dict[int | str, dict[str, Any]] = {
    200: {"model": Briefing, "content": {one.media_type: {} for one in FORMATS.values()}}
}

router = APIRouter(tags=["runs"])


@router.post("/api/runs", status_code=202, operation_id="start_run")
@router.post(WEBHOOK, status_code=202, operation_id="webhook")
async def start_run(
    research: bodies.RunBody,
    gateway: Gateway,
    request: Request,
    response: Response,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=256)] = None,
) -> bodies.Accepted:
    """Answers once the request is stored. The same `Idempotency-Key` or `id` is the same run."""
    if research.id and idempotency_key not in (None, research.id):
        raise UsageError("id: differs from the Idempotency-Key header; send only one of them")
    # A signature does not cover Idempotency-Key, so a replay could change that at will.
    key = getattr(request.state, "signed_id", idempotency_key)
    if key and not research.id:
        research = research.model_copy(update={"id": key})
    await check_models(gateway, research)
    run = await submit(gateway, research)
    response.headers["location"] = f"/api/runs/{run}"
    return bodies.Accepted(run=run)


@router.get("/api/runs")
async def list_runs(
    gateway: Gateway, limit: Annotated[int, Query(ge=1, le=100)] = 20, before: str | None = None
) -> bodies.RunPage:
    """Newest first."""
    infos = await gateway.runs.newest(limit=limit + 1, before=before)
    damage = await find_damage(gateway.bus, reading=not before)
    return bodies.RunPage(
        runs=infos[:limit],
        next=infos[limit - 1].run if infos[limit:] else None,
        damage=str(damage) if damage else None,
    )


@router.get("/api/runs/{run}")
async def get_run(run: RunId, gateway: Gateway) -> bodies.RunDetail:
    log = await find_run(gateway.bus, run)
    return bodies.RunDetail(**dict(await describe_run(log)), callback=await callback_state(log))


@router.delete("/api/runs/{run}", status_code=204)
async def delete_run(run: RunId, gateway: Gateway, follow_ups: bool = False) -> None:
    """Ends the run, and erases its briefing, pages, documents and events from the store.

    Its watch, if it has one, keeps what it compares with until it is removed. Its follow-ups
    and corrections keep their own copy of its pages, unless `follow_ups` has them deleted too.
    """
    await gateway.runs.delete(run, follow_ups=follow_ups)


@router.post("/api/runs/{run}/resume", status_code=202)
async def resume_run(run: RunId, gateway: Gateway) -> bodies.Accepted:
    """An `interrupted` run goes on. Any other stays as it is."""
    await gateway.runs.take_up(run)
    return bodies.Accepted(run=run)


@router.post("/api/runs/{run}/cancel", status_code=202)
async def cancel_run(run: RunId, gateway: Gateway) -> bodies.Accepted:
    """The run ends with a briefing of what it had found. One that has ended stays as it is."""
    await gateway.runs.cancel(run)
    return bodies.Accepted(run=run)


@router.get("/api/runs/{run}/plan")
async def get_plan(run: RunId, gateway: Gateway) -> Plan:
    """The approved plan, or until then the proposed one."""
    return await current_plan(await find_run(gateway.bus, run))


@router.post("/api/runs/{run}/approve")
async def approve_plan(
    run: RunId,
    gateway: Gateway,
    approval: Annotated[bodies.Approval | None, bodies.AsJson, Body()] = None,
) -> Plan:
    """Lets a run under `review` go on, with its own sub-questions or with these."""
    return await gateway.runs.approve(run, approval.questions if approval else None)


@router.get("/api/runs/{run}/report.{format}", responses=_REPORT)
async def get_report(
    run: RunId, format: FormatName, gateway: Gateway, request: Request, download: bool = False
) -> Response:
    """409 until the run has ended; 410 if it ended without a briefing.

    A browser gets the HTML with the site's links and forms, unless it asks for a `download`.
    """
    try:
        briefing = await gateway.runs.briefing(run)
    except BriefwireError as error:
        if type(error) in (BriefwireError, UsageError):
            raise HTTPException(410, f"the run has no briefing ({error})") from None
        raise
    if format == "html" and not download and "text/html" in request.headers.get("accept", ""):
        return await served_briefing(await find_run(gateway.bus, run), briefing)
    name = quote(f"{file_stem(briefing)}.{format}")
    shown = "inline" if format in USUAL_FORMATS and not download else "attachment"
    return Response(
        await asyncio.to_thread(FORMATS[format].render, briefing),
        media_type=FORMATS[format].media_type,
        headers={"content-disposition": f"{shown}; filename*=UTF-8''{name}"},
    )


@router.post("/api/uploads", status_code=201)
async def upload_documents(files: list[UploadFile], gateway: Gateway) -> bodies.Uploaded:
    """Stores documents for a request to name. They are kept for a week."""
    upload, manifest = await receive(gateway, files)
    return bodies.Uploaded(documents=upload, files=manifest.documents, skipped=manifest.skipped)


@router.get("/api/uploads")
async def list_uploads(gateway: Gateway) -> bodies.UploadList:
    """Newest first, with the runs that were given them."""
    return bodies.UploadList(uploads=await uploads.list_uploads(gateway.bus))


@router.delete("/api/uploads/{upload}", status_code=204)
async def delete_upload(upload: str, gateway: Gateway) -> None:
    """Erases its files. A run keeps the text that it read until it is deleted too."""
    await uploads.delete_upload(gateway.bus, upload, gateway.settings.home)
