"""The private store when it is full, damaged, or was made by an earlier release."""

import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import nats
import pytest

from benchmarks.support import corpus, servers
from benchmarks.support.corpus import TOPIC
from benchmarks.support.forks import REAL_PYTHON
from briefwire.bus.streams import version_of
from tests.support import stored_run
from tests.support.private import files_holding

HOME = Path("home")
EVENTS = "nats/jetstream/$G/streams/BRIEFWIRE"


def write_large(megabytes, each=4):
    Path("large").mkdir()
    for n in range(megabytes // each):
        Path(f"large/{n}.txt").write_text(os.urandom(each * 2**19).hex())


def on_a_small_disk(script):
    """Runs a shell script in which `home` is a disk of 100 MB, and `briefwire` the command."""
    HOME.mkdir()
    mount = "mount -t tmpfs -o size=100m none home"
    if subprocess.run(["sh", "-c", f"unshare -rm {mount}"], capture_output=True).returncode:
        pytest.skip("this machine lets no user mount a disk of their own")
    python = f'timeout -s KILL 80 "{REAL_PYTHON}"'
    command = f'briefwire() {{ {python} -m briefwire "$@"; echo "exit $?"; }}'
    shell = ["unshare", "-rm", "sh", "-c", f"exec 2>&1; {mount}; {command}\n{script}"]
    return subprocess.run(shell, capture_output=True, text=True).stdout


def test_documents_that_do_not_fit_the_disk_are_refused_at_once(briefwire):
    write_large(120)
    corpus.write_documents(Path("papers"))

    said = on_a_small_disk(
        f"""briefwire research "{TOPIC}" --documents large
        flock --nonblock home/nats/server.lock echo unlocked
        briefwire research "{TOPIC}" --documents papers"""
    )

    assert "the documents need 120" in said and "exit 1\nunlocked\n" in said
    assert said.endswith("exit 0\n")


def test_a_disk_that_fills_during_an_upload_leaves_no_server_behind(briefwire):
    write_large(32)
    corpus.write_documents(Path("papers"))

    said = on_a_small_disk(
        f"""briefwire research "{TOPIC}" --documents large --json &
        for _ in $(seq 2000); do [ $(du -sm home | cut -f1) -gt 1 ] && break; sleep 0.02; done
        cat /dev/zero > home/filler; wait
        flock --wait 10 home/nats/server.lock echo unlocked
        rm home/filler
        briefwire research "{TOPIC}" --documents papers"""
    )

    assert "make room" in said and "exit 1\nunlocked\n" in said
    assert said.endswith("exit 0\n")


async def test_an_upload_over_the_stores_limit_is_refused(briefwire, setenv):
    setenv(max_store_gb=2 / 1024)
    write_large(20)

    result = await briefwire("research", TOPIC, "--documents", "large")

    assert result.code == 1 and "has no room for 20" in result.err
    assert sum(path.stat().st_size for path in HOME.rglob("*")) < 2**20


def truncate(stream):
    for block in stream.glob("msgs/*.blk"):
        os.truncate(block, 100)


def flip_a_bit(stream):
    (block,) = stream.glob("msgs/*.blk")
    block.write_bytes(block.read_bytes().replace(b"Norvik", b"Morvik", 1))


@pytest.mark.parametrize("harm", [truncate, flip_a_bit])
async def test_a_damaged_store_says_so(briefwire, harm):
    papers = corpus.write_documents(Path("papers"))
    run = (await briefwire("research", TOPIC, "--documents", papers, "--json")).briefing["run"]
    harm(HOME / EVENTS)

    listed, shown = await briefwire("runs", "list"), await briefwire("runs", "export", run)
    doctor = await briefwire("doctor")

    assert f"The store is damaged: it has lost all or part of run {run}" in listed.err
    assert shown.code == 1 and "damaged" in shown.err and "may have been deleted" not in shown.err
    assert doctor.code == 1 and run in doctor.out
    assert (await briefwire("runs", "delete", run)).code == 0
    assert (await briefwire("doctor")).code == 0


async def test_doctor_says_whether_each_write_is_synced(briefwire):
    version = subprocess.check_output([servers.binary(), "--version"], text=True)

    said = (await briefwire("doctor")).out

    syncs = version_of(version) >= (2, 10)
    assert ("each write is synced" if syncs else "does not sync each write") in said


def holds(now, before):
    """Whether it has all that it had. Fields may have been added."""
    if isinstance(before, dict):
        return all(holds(now[name], value) for name, value in before.items())
    if isinstance(before, list):
        return len(now) == len(before) and all(map(holds, now, before))
    return now == before


async def test_a_store_of_format_1_opens_whole_and_then_erases(briefwire):
    with servers.NatsServer(HOME / "nats") as server:
        jetstream = (client := await nats.connect(server.url)).jetstream()
        await jetstream.add_stream(name="BRIEFWIRE", subjects=["briefwire.>"])
        await jetstream.add_stream(name="BRIEFWIRE_CONTENT", subjects=["briefwire-content.>"])
        for name in ("runs", "topics", "watches"):
            await jetstream.create_key_value(bucket=f"briefwire-{name}")
        await stored_run.restore(SimpleNamespace(put=jetstream.publish))
        await client.close()
        server.process.terminate()
        server.process.wait()
    stored = json.loads((stored_run.FIXTURE / "briefing.json").read_bytes())

    exported = (await briefwire("runs", "export", stored["run"], "--json")).briefing
    deleted = await briefwire("runs", "delete", stored["run"])

    assert holds(exported, stored) and exported["edition"] == 1
    assert deleted.err == f"Deleted run {stored['run']}.\n"
    assert files_holding(HOME, "Norvik") == []
