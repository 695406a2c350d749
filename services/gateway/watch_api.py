"""Watches in the API, and their feeds."""

import hmac
import secrets
from typing import Annotated

from fastapi import APIRouter, Body, Header, Request, Response
from pydantic import BaseModel, ConfigDict

from briefwire.pipeline.watches import UnknownWatch, Watches
from briefwire.schemas.request import ResearchRequest
from briefwire.services.gateway import bodies, watch_pages
from briefwire.services.gateway.context import Gateway
from briefwire.services.gateway.readiness import check_models
from briefwire.watches import manage
from briefwire.watches.feed import atom
from briefwire.watches.refresh import Refresher
from briefwire.watches.views import WatchInfo, describe_in_full, describe_watch

ATOM = "application/atom+xml"

router = APIRouter(tags=["watches"])
router.include_router(watch_pages.router, include_in_schema=False)


class NewWatch(manage.Arrangements, ResearchRequest):
    """A request, and when to repeat it. `id`, `review` and `callback_url` are refused."""

    model_config = ConfigDict(defer_build=False)


class WatchEdit(manage.Edit):
    """Only the fields that are given change. A list replaces the one that there is."""

    model_config = ConfigDict(defer_build=False)


class WatchList(BaseModel):
    watches: list[WatchInfo]


@router.post("/api/watches", status_code=201)
async def add_watch(
    asked: Annotated[
        NewWatch,
        bodies.AsJson,
        Body(examples=[{"topic": "Sodium-ion batteries", "cron": "0 6 * * 1"}]),
    ],
    gateway: Gateway,
    response: Response,
) -> WatchInfo:
    """The same body again gives the watch that there is."""
    await check_models(gateway, asked)
    fields = {name: getattr(asked, name) for name in asked.model_fields_set}
    watch, _ = await manage.add(gateway.runs, manage.Order.of(fields))
    response.headers["location"] = f"/api/watches/{watch.id}"
    return describe_watch(watch)


@router.get("/api/watches")
async def list_watches(gateway: Gateway) -> WatchList:
    """Oldest first, each with only its latest refresh."""
    watches = await Watches(gateway.bus).all()
    return WatchList(watches=[describe_watch(watch, refreshes=1) for watch in watches])


@router.get("/api/watches/{watch}")
async def get_watch(watch: str, gateway: Gateway) -> WatchInfo:
    return await describe_in_full(gateway.bus, await Watches(gateway.bus).get(watch))


@router.patch("/api/watches/{watch}")
async def edit_watch(
    watch: str,
    asked: Annotated[WatchEdit, bodies.AsJson, Body(examples=[{"paused": True}])],
    gateway: Gateway,
) -> WatchInfo:
    """Its id, history, feed and baseline stay."""
    return await describe_in_full(gateway.bus, await manage.edit(gateway.runs, watch, asked))


@router.delete("/api/watches/{watch}", status_code=204)
async def remove_watch(watch: str, gateway: Gateway) -> None:
    """Its history, feed, baseline and copy of the documents go with it. Its runs stay."""
    await manage.remove(gateway.bus, watch)


@router.post("/api/watches/{watch}/refresh", status_code=202)
async def refresh_watch(
    watch: str,
    gateway: Gateway,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=256)] = None,
) -> bodies.Accepted:
    """Starts a run now, or names the one that is unfinished."""
    key = idempotency_key or secrets.token_hex(16)
    refresh = await Refresher(gateway.bus, gateway.settings).request(watch, key)
    return bodies.Accepted(run=refresh.run)


@router.get(
    "/feeds/{watch}/{key}.atom",
    response_class=Response,
    responses={200: {"content": {ATOM: {}}}},
    openapi_extra={"security": [{}]},
)
async def get_feed(watch: str, key: str, gateway: Gateway, request: Request) -> Response:
    """Feed readers send no token, so the key in the path stands for it, for this feed alone."""
    found = await Watches(gateway.bus).get(watch)
    if not hmac.compare_digest(key.encode(errors="replace"), found.feed_key.encode()):
        raise UnknownWatch(watch)
    base_url = gateway.settings.public_url or str(request.base_url).rstrip("/")
    feed = await atom(gateway.bus, found, base_url)
    return Response(feed, media_type=ATOM)
