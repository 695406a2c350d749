"""Gets a service's reply and checks it: strictly for its shape, leniently for each item."""

import json
import math
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, suppress
from typing import Annotated, Any, TypeVar

import httpx
from pydantic import BeforeValidator, ConfigDict, ValidationError

from briefwire.errors import Failure
from briefwire.schemas.base import Record
from briefwire.text.characters import storable
from briefwire.web import USER_AGENT
from briefwire.web.compression import decoded
from briefwire.web.failures import raise_for_status

TIMEOUT_SECONDS = 20
MAX_REPLY_BYTES = 25 * 1024 * 1024
_LARGEST_FIGURE = 1e15
_HEADERS = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"}


def _text(value: object) -> str:
    return storable(value) if isinstance(value, str) else ""


def _amount(value: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        if abs(amount := float(value)) < _LARGEST_FIGURE:
            return amount
    return None


def _count(value: object) -> int | None:
    amount = _amount(value)
    return None if amount is None else int(amount)


# For details that an item can do without: one that is null or of the wrong type is absent.
Text = Annotated[str, BeforeValidator(_text)]
Amount = Annotated[float | None, BeforeValidator(_amount)]
Count = Annotated[int | None, BeforeValidator(_count)]


class Item(Record):
    """The fields that we use of one entry in a reply."""

    model_config = ConfigDict(coerce_numbers_to_str=True)


ItemT = TypeVar("ItemT", bound=Item)


class BadReply(Failure):
    def __init__(self, flaw: str) -> None:
        super().__init__(f"the reply was malformed: {flaw}")


async def get(
    http: httpx.AsyncClient,
    url: str,
    params: Mapping[str, str | int | None] | None = None,
    *,
    headers: Mapping[str, str] | None = None,
    follow_redirects: bool = False,
) -> httpx.Response:
    """The reply, whatever its status, read within the size limit. `None` leaves a parameter out."""
    sending = http.stream(
        "GET",
        url,
        params={name: value for name, value in (params or {}).items() if value is not None},
        headers={**_HEADERS, **(headers or {})},
        timeout=TIMEOUT_SECONDS,
        follow_redirects=follow_redirects,
    )
    return await _read(sending)


async def post(
    http: httpx.AsyncClient, url: str, body: object, headers: Mapping[str, str]
) -> httpx.Response:
    """Like `get`, but it sends JSON and has no time limit."""
    sending = http.stream(
        "POST", url, json=body, headers={**_HEADERS, **headers}, timeout=None, follow_redirects=True
    )
    return await _read(sending)


async def _read(sending: AbstractAsyncContextManager[httpx.Response]) -> httpx.Response:
    async with sending as response:
        body = bytearray()
        async for chunk in decoded(response):
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise Failure(f"the reply is over the limit of {MAX_REPLY_BYTES >> 20} MB")
    response.headers.pop("content-encoding", None)
    return httpx.Response(response.status_code, headers=response.headers, content=bytes(body))


def json_object(response: httpx.Response) -> dict[str, Any]:
    """The body of a successful reply."""
    raise_for_status(response)
    try:
        body = json.loads(response.content)
    except (ValueError, RecursionError):
        raise BadReply("it is not JSON") from None
    if not isinstance(body, dict):
        raise BadReply("it is not a JSON object")
    return body


def at(value: Any, *path: str | int) -> Any:
    """What lies at `path` in decoded JSON, or None."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def item(model: type[ItemT], entry: object) -> ItemT | None:
    try:
        return model.model_validate(entry)
    except ValidationError:
        return None


def items(model: type[ItemT], entries: object) -> list[ItemT]:
    """The entries that fit `model`. An odd one is left out; if all are odd, the format changed."""
    if not isinstance(entries, list):
        raise BadReply("it has no list of results")
    fitting = [valid for entry in entries if (valid := item(model, entry)) is not None]
    if entries and not fitting:
        raise BadReply("none of its results could be read")
    return fitting


def level(*figures: tuple[float | None, float]) -> float:
    """From 0 to 1, by logarithm. Each pair is a figure and the value at which it is full."""
    shares = (math.log1p(max(figure or 0, 0)) / math.log1p(full) for figure, full in figures)
    return round(min(max(shares), 1.0), 3)
