"""Watches in the browser."""

import secrets

from fastapi import APIRouter, Request, Response

from briefwire.export.changes import shown_changes
from briefwire.services.gateway.context import Gateway
from briefwire.services.gateway.forms import research_request, see_other, texts
from briefwire.services.gateway.readiness import readiness
from briefwire.services.gateway.render import page
from briefwire.watches import manage
from briefwire.watches.outcomes import highlights_of
from briefwire.watches.refresh import Refresher, has_scheduler
from briefwire.watches.schedule import DEFAULT_CRON, DEFAULT_TIMEZONE, timezones
from briefwire.watches.store import Watches
from briefwire.watches.views import describe_watch

router = APIRouter()


@router.get("/watches")
async def watches_page(request: Request, gateway: Gateway) -> Response:
    return page(
        request,
        "watches.html",
        watches=[describe_watch(one, refreshes=1) for one in await Watches(gateway.bus).all()],
        ready=await readiness(gateway),
        scheduled=await has_scheduler(gateway.bus),
        defaults={"cron": DEFAULT_CRON, "timezone": DEFAULT_TIMEZONE},
        timezones=timezones().values(),
    )


@router.post("/watches")
async def add(request: Request, gateway: Gateway) -> Response:
    async with request.form() as form:
        names = manage.Arrangements.model_fields
        arranged = {name: values[-1] for name in names if (values := texts(form, name))}
        # Before any file is stored.
        manage.Order.of({"topic": "any", **arranged})
        async with research_request(gateway, form) as research:
            order = manage.Order.of({**dict(research), **arranged})
            watch, _ = await manage.add(gateway.runs, order)
        at_once = bool(texts(form, "now"))
    if at_once:
        await Refresher(gateway.bus, gateway.settings).request(watch.id, "when added")
    return see_other(f"/watches/{watch.id}")


@router.get("/watches/{watch}")
async def watch_page(watch: str, request: Request, gateway: Gateway) -> Response:
    refresher = Refresher(gateway.bus, gateway.settings)
    found = await refresher.watches.get(watch)
    changes = {
        one.run: shown_changes(await highlights_of(one, refresher.log_of(one)), {})
        for one in found.history
    }
    scheduled = await has_scheduler(gateway.bus)
    info = describe_watch(found)
    return page(request, "watch.html", watch=info, changes=changes, scheduled=scheduled)


@router.post("/watches/{watch}/refresh")
async def refresh(watch: str, gateway: Gateway) -> Response:
    started = await Refresher(gateway.bus, gateway.settings).request(watch, secrets.token_hex(16))
    return see_other(f"/runs/{started.run}")


@router.post("/watches/{watch}/remove")
async def remove(watch: str, gateway: Gateway) -> Response:
    await manage.remove(gateway.bus, watch)
    return see_other("/watches")
