import contextlib
import os

import pytest

from briefwire.bus.subjects import SHARED
from briefwire.runtime.hosting import hosting
from briefwire.services import PIPELINE
from briefwire.settings import load_settings
from briefwire.telemetry.probes import observed


@pytest.fixture(autouse=True)
def no_outside_collector(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def watched(closed_web, bus):
    """`async with watched() as probes` runs services on the observed link."""

    @contextlib.asynccontextmanager
    async def start(services=PIPELINE):
        settings = load_settings()
        async with (
            observed(settings, bus, "planner") as probes,
            hosting(settings, bus, SHARED, services),
        ):
            yield probes

    return start
