"""Turns traces on when an endpoint is set. Until then, nothing of OpenTelemetry is imported."""

import asyncio
import contextlib
import os
import re
from collections.abc import AsyncIterator

import structlog

from briefwire.bus.connection import Connection
from briefwire.bus.observer import observing
from briefwire.settings import Settings

PROTOCOL = "http/protobuf"

_SHARED, _OWN = "OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"
_KEYS = re.compile(r"OTEL_\w*EXPORTER_OTLP_\w*(HEADERS|CLIENT_KEY|CREDENTIAL_PROVIDER)")

logger = structlog.get_logger()


@contextlib.asynccontextmanager
async def traced(settings: Settings, bus: Connection, service: str) -> AsyncIterator[None]:
    if not (endpoint := traces_endpoint(settings)):
        yield
        return
    from briefwire.telemetry.spans import Spans

    capture = settings.environment("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT") or ""
    spans = Spans(
        endpoint,
        _option(settings, "HEADERS"),
        service=settings.environment("OTEL_SERVICE_NAME") or f"briefwire-{service}",
        with_text=capture.lower() == "true",
    )
    try:
        with observing(bus, spans):
            yield
    finally:
        await asyncio.to_thread(spans.close)


def traces_endpoint(settings: Settings) -> str | None:
    """These variables may be meant for another program, so one that we cannot use is no error."""
    base = settings.environment(_SHARED)
    endpoint = settings.environment(_OWN) or (base and f"{base.rstrip('/')}/v1/traces")
    disabled = (settings.environment("OTEL_SDK_DISABLED") or "").lower() == "true"
    if not endpoint or disabled or settings.environment("OTEL_TRACES_EXPORTER") == "none":
        return None
    if _option(settings, "PROTOCOL") not in ("", PROTOCOL):
        logger.warning("traces are off", reason=f"OTEL_EXPORTER_OTLP_PROTOCOL must be {PROTOCOL}")
        return None
    if not endpoint.startswith(("http://", "https://")):
        logger.warning("traces are off", reason="OTEL_EXPORTER_OTLP_ENDPOINT must be an HTTP URL")
        return None
    is_from_file = settings.environment.is_from_file
    # The exporter reads these from the environment by itself.
    has_keys = any(map(_KEYS.fullmatch, filter(os.environ.get, os.environ)))
    if has_keys and is_from_file(_OWN if settings.environment(_OWN) else _SHARED):
        logger.warning("traces are off", reason="an address in .env gets no key from elsewhere")
        return None
    return endpoint


def _option(settings: Settings, name: str) -> str:
    own = settings.environment(f"OTEL_EXPORTER_OTLP_TRACES_{name}")
    return own or settings.environment(f"OTEL_EXPORTER_OTLP_{name}") or ""
