"""Adding and removing watches, with the same checks for every caller."""

import contextlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

import httpx
from pydantic import ConfigDict, Field, field_validator

from briefwire.bus.blobs import MissingContent
from briefwire.bus.connection import Connection
from briefwire.digests import short_hash
from briefwire.documents.collect import Collection
from briefwire.errors import UsageError
from briefwire.pipeline.policy import check_request
from briefwire.pipeline.queue import check_room
from briefwire.pipeline.uploads import Upload
from briefwire.runs.control import Runs
from briefwire.schemas.base import Record
from briefwire.schemas.request import ResearchRequest
from briefwire.schemas.watches import Watch
from briefwire.validation import validated
from briefwire.watches.documents import Copy, keeping, manifest_of, remove_copies
from briefwire.watches.schedule import (
    DEFAULT_CRON,
    DEFAULT_TIMEZONE,
    Schedule,
    checked_cron,
    checked_timezone,
)
from briefwire.watches.store import ID_LENGTH, UnknownWatch, Watches, subject_of

MAX_ADDRESSES = 5
MAX_ADDRESS_CHARACTERS = 2000

_NOT_FOR_WATCHES = {
    "id": "each run of a watch has an id of its own",
    "review": "nobody is there to review a scheduled run",
    "callback_url": "a watch has `notify` for that",
}


class Arrangements(Record):
    """What a watch has beyond its request."""

    model_config = ConfigDict(extra="forbid")

    cron: str = Field(DEFAULT_CRON, description="Minute, hour, day, month and weekday.")
    timezone: str = Field(DEFAULT_TIMEZONE, description="The IANA zone that `cron` is read in.")
    notify: tuple[str, ...] = Field(
        (), max_length=MAX_ADDRESSES, description="Webhook URLs. They are never shown again."
    )

    @field_validator("notify", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value


@dataclass(frozen=True)
class Order:
    """A watch as it was asked for, checked as far as that needs no server."""

    request: ResearchRequest
    cron: str
    timezone: str
    notify: tuple[str, ...]

    @classmethod
    def of(cls, fields: Mapping[str, object]) -> "Order":
        ours = Arrangements.model_fields
        asked = validated(Arrangements, {k: v for k, v in fields.items() if k in ours})
        request = validated(ResearchRequest, {k: v for k, v in fields.items() if k not in ours})
        for name, reason in _NOT_FOR_WATCHES.items():
            if getattr(request, name):
                raise UsageError(f"{name}: is not for watches; {reason}")
        notify = tuple(dict.fromkeys(map(_checked_address, asked.notify)))
        return cls(request, checked_cron(asked.cron), checked_timezone(asked.timezone), notify)


async def add(runs: Runs, order: Order, collection: Collection | None = None) -> tuple[Watch, bool]:
    """The watch, and whether it is new: the same order again gives the watch that there is."""
    bus, settings, request = runs.bus, runs.settings, order.request
    served = await runs.served(request)
    check_request(request, settings, served, with_documents=collection is not None)
    await check_room(bus, settings)
    source = collection or (Upload(bus, request.documents) if request.documents else None)
    request = request.model_copy(update={"documents": None})
    try:
        origin = [(await manifest_of(source)).origin or "-"] if source else []
    except MissingContent as error:
        raise UsageError(f"documents: {error}") from None
    what = request.model_dump_json(exclude_defaults=True)
    terms = (what, *origin, order.request.documents or "", order.cron, order.timezone)
    id = short_hash(*terms, *sorted(order.notify), length=ID_LENGTH)
    if await (watches := Watches(bus)).has(id):
        return await watches.get(id), False
    async with keeping(runs, id, source) as documents:
        now = datetime.now(UTC)
        watch = Watch(
            id=id,
            request=request,
            cron=order.cron,
            timezone=order.timezone,
            notify=order.notify,
            feed_key=secrets.token_urlsafe(24),
            created=now,
            documents=documents,
            next_tick=Schedule(order.cron, order.timezone).after(now),
        )
        stored = await watches.create(watch)
    return stored, stored.feed_key == watch.feed_key


async def replace_documents(runs: Runs, watch: Watch, collection: Collection) -> None:
    old = Copy(runs.bus, watch.id, watch.documents.name) if watch.documents else None
    # As a draft, the old copy is erased once the record no longer names it, even after a crash.
    async with (
        old.draft(subject_of(watch.id)) if old else contextlib.nullcontext(),
        keeping(runs, watch.id, collection) as kept,
    ):
        update = {"documents": kept}
        await Watches(runs.bus).update(watch.id, lambda w: w.model_copy(update=update))


async def remove(bus: Connection, id: str) -> None:
    """Its runs stay. The record goes last, so that an interrupted removal can be repeated."""
    if not await (watches := Watches(bus)).has(id):
        raise UnknownWatch(id)
    await remove_copies(bus, id)
    await watches.delete(id)


def _checked_address(text: str) -> str:
    """The message does not repeat the address, which may be a secret."""
    address = text.strip()
    try:
        url = httpx.URL(address)
        usable = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) <= 65535
    except (httpx.InvalidURL, UnicodeError):
        usable = False
    if not usable or len(address) > MAX_ADDRESS_CHARACTERS or len(address.split()) > 1:
        raise UsageError("notify: must be an http or https URL, such as https://example.com/hook")
    return address
