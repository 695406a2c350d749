import collections
import stat

import psutil
import pytest

from benchmarks.closed_web.meter import Hold
from benchmarks.support import servers
from benchmarks.support.corpus import TOPIC
from briefwire.bus.connection import Connection
from briefwire.client import Client
from briefwire.errors import Full, Unavailable
from briefwire.runtime.connect import open_bus
from briefwire.runtime.locks import try_lock
from briefwire.schemas.internal_events import ResearchRequested
from briefwire.settings import load_settings
from tests.support.bus import requested


@pytest.fixture(autouse=True)
def private(setenv):
    setenv(nats_server=servers.binary())


def server_of(home):
    (ports,) = (home / "nats").glob("*.ports")
    return psutil.Process(int(ports.stem.rpartition("_")[2]))


async def test_a_killed_server_is_started_again_with_all_that_it_held():
    async with open_bus(settings := load_settings()) as bus:
        log = await requested(bus)

        server_of(settings.home).kill()

        await servers.until(lambda: bus.reconnected_at, 20)
        assert await log.has(ResearchRequested)


async def test_only_its_owner_can_reach_the_server_in_a_folder_of_any_name(setenv, tmp_path):
    setenv(home=tmp_path / 'résumé "$HOME" \\ #1')
    async with open_bus(settings := load_settings()) as bus:
        address = bus.client.connected_url
        with pytest.raises(Unavailable, match="Authorization Violation"):
            await Connection(0).connect(f"nats://{address.hostname}:{address.port}")

    assert address.hostname == "127.0.0.1"
    assert stat.S_IMODE((settings.home / "nats").stat().st_mode) == 0o700
    assert (settings.home / "nats/jetstream").is_dir()


async def test_a_full_disk_stops_a_run_clearly_and_it_resumes_with_room(closed_web, monkeypatch):
    hold = Hold(closed_web.meter, lambda request: request.kind == "page")
    usage = collections.namedtuple("usage", "free")
    async with Client() as client:
        run = await client.submit(TOPIC, rounds=1)
        await hold.reached()
        with monkeypatch.context() as full:
            full.setattr("shutil.disk_usage", lambda _: usage(free=1000))
            for refused in (client.wait(run), client.submit("another topic")):
                with pytest.raises(Full, match="has under 64 MB free"):
                    await refused
    hold.release()

    async with Client() as client:
        assert await client.submit(TOPIC, rounds=1) == run
        assert (await client.wait(run)).status == "complete"


def test_a_lock_has_one_holder(tmp_path):
    with open(try_lock(tmp_path / "lock")):
        assert try_lock(tmp_path / "lock") is None
    with open(try_lock(tmp_path / "lock")) as again:
        assert again
