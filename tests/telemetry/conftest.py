import contextlib
import os

import pytest

from briefwire.bus.subjects import SHARED
from briefwire.process.hosting import PIPELINE, hosting
from briefwire.settings import load_settings
from briefwire.telemetry.serving import observed


@pytest.fixture(autouse=True)
def no_outside_collector(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def watched(closed_web, link):
    """`async with watched() as probes` runs services on the observed link."""

    @contextlib.asynccontextmanager
    async def start(services=PIPELINE):
        settings = load_settings()
        async with (
            observed(settings, link, "planner") as probes,
            hosting(settings, link, SHARED, services),
        ):
            yield probes

    return start
