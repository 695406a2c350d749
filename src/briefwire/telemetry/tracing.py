"""Turns traces on when an endpoint is set. Until then, nothing of OpenTelemetry is imported."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import structlog

from briefwire.bus.link import Link
from briefwire.bus.observer import observing
from briefwire.settings import Settings

PROTOCOL = "http/protobuf"

logger = structlog.get_logger()


@contextlib.asynccontextmanager
async def traced(settings: Settings, link: Link, service: str) -> AsyncIterator[None]:
    if not (endpoint := _endpoint(settings)):
        yield
        return
    from briefwire.telemetry.spans import Spans

    capture = settings.lookup("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT") or ""
    spans = Spans(
        endpoint,
        _option(settings, "HEADERS"),
        service=settings.lookup("OTEL_SERVICE_NAME") or f"briefwire-{service}",
        with_text=capture.lower() == "true",
    )
    try:
        with observing(link, spans):
            yield
    finally:
        await asyncio.to_thread(spans.close)


def _endpoint(settings: Settings) -> str | None:
    """These variables may be meant for another program, so one that we cannot use is no error."""
    base = settings.lookup("OTEL_EXPORTER_OTLP_ENDPOINT")
    endpoint = settings.lookup("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or (
        base and f"{base.rstrip('/')}/v1/traces"
    )
    disabled = (settings.lookup("OTEL_SDK_DISABLED") or "").lower() == "true"
    if not endpoint or disabled or settings.lookup("OTEL_TRACES_EXPORTER") == "none":
        return None
    if _option(settings, "PROTOCOL") not in ("", PROTOCOL):
        logger.warning("traces are off", reason=f"OTEL_EXPORTER_OTLP_PROTOCOL must be {PROTOCOL}")
        return None
    if not endpoint.startswith(("http://", "https://")):
        logger.warning("traces are off", reason="OTEL_EXPORTER_OTLP_ENDPOINT must be an HTTP URL")
        return None
    return endpoint


def _option(settings: Settings, name: str) -> str:
    own = settings.lookup(f"OTEL_EXPORTER_OTLP_TRACES_{name}")
    return own or settings.lookup(f"OTEL_EXPORTER_OTLP_{name}") or ""
