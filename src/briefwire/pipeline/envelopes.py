"""Reads a message on a bare subject: plain JSON, or a CloudEvent in either mode."""

import base64
import json
from typing import Any
from urllib.parse import unquote

from briefwire.bus.consumer import Delivery
from briefwire.errors import UsageError
from briefwire.schemas.request import MAX_REQUEST_BYTES


def unwrap(delivery: Delivery) -> tuple[dict[str, Any], str | None]:
    """The fields, and the CloudEvent's identity if they came in one."""
    if len(delivery.data) > MAX_REQUEST_BYTES:
        raise UsageError(f"the request is over the limit of {MAX_REQUEST_BYTES // 1024} KB")
    body = _json(delivery.data)
    headers = {name.lower(): unquote(value) for name, value in delivery.headers.items()}
    identity = None
    if isinstance(body, dict) and "specversion" in body:
        identity = f"{body.get('source')} {body['id']}" if body.get("id") else None
        body = _json(_base64(body["data_base64"])) if "data_base64" in body else body.get("data")
    elif "ce-id" in headers:
        identity = f"{headers.get('ce-source')} {headers['ce-id']}"
    if not isinstance(body, dict):
        raise UsageError("the request must be a JSON object")
    return body, identity


def _json(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the request is not JSON: {error}") from None


def _base64(text: Any) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except (ValueError, TypeError):
        raise UsageError("data_base64 is not base64") from None
