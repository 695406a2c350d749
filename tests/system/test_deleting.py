"""What is deleted is gone from the disk, and all that is stored can be seen and deleted."""

import json
import os
import random
import re
import signal
from pathlib import Path

import pytest

from benchmarks.support import corpus
from benchmarks.support.corpus import TOPIC
from benchmarks.support.servers import until
from briefwire.bus import streams
from briefwire.documents.collect import collect
from briefwire.pipeline.uploads import Upload, delete_upload, list_uploads
from tests.support.private import COST, UNCITED, files_holding, write_memo
from tests.support.scripts import answer

HOME = Path("home")
QUESTION = "What does a Norvik ferry crossing cost Zanzibar Holdings?"
TRACES = ("Zanzibar", "Nightjar", "Quillfeather", "takeover-memo")


def traces(folder):
    return [word for word in TRACES if files_holding(folder, word)]


async def research_privately(briefwire, model):
    gap = {"question": 1, "missing": "Nightjar", "queries": ["Nightjar estimate"]}
    answer(model, "RoundReview", {"summary": COST, "gaps": [gap]}, {"gaps": []})
    memo = write_memo("takeover-memo.md")
    return (await briefwire("research", QUESTION, "--documents", memo, "--json")).briefing["run"]


async def test_a_deleted_run_leaves_no_byte_and_others_stay_whole(model, briefwire):
    other = await briefwire("research", TOPIC, "--depth", "quick", "--json")
    run = await research_privately(briefwire, model)
    assert traces(HOME) == list(TRACES)

    deleted = await briefwire("runs", "delete", run)

    assert traces(HOME) == []
    assert deleted.err == f"Deleted run {run}.\n"
    assert (await briefwire("runs", "replay", other.briefing["run"], "--json")).out == other.out


async def test_a_shared_server_erases_too(system, model, briefwire):
    await system.start()
    run = await research_privately(briefwire, model)
    if not Path("nats").exists():
        pytest.skip("the server's disk is in a container")
    await until(lambda: traces("nats") == list(TRACES))

    await briefwire("runs", "delete", run)

    await until(lambda: not traces("nats") and not traces(HOME), 20)


async def test_a_server_that_cannot_erase_says_what_remains(system, briefwire):
    for bucket in ("briefwire-runs", "briefwire-watches"):
        await system.bus.jetstream.delete_stream(f"KV_{bucket}")
        await system.bus.jetstream.create_key_value(bucket=bucket)
    run = (await system.research()).run
    watch = (await briefwire("watch", "add", TOPIC)).out.strip()

    deleted = await briefwire("runs", "delete", run)

    assert deleted.code == 0 and "summaries stay on the server's disk" in deleted.err
    assert "that it notified stay" in (await briefwire("watch", "remove", watch)).err


async def test_a_request_that_was_published_is_erased_too(system):
    if not Path("nats").exists():
        pytest.skip("the server's disk is in a container")
    await system.bus.put("refresh.requested", b"{}")  # It waits, so its block file stays.
    await system.bus.put("research.requested", json.dumps({"topic": QUESTION}).encode())
    await until(lambda: traces("nats"))
    await system.start()
    (info,) = await until(system.client.runs)
    await system.client.wait(info.run)

    await system.client.delete(info.run)

    await until(lambda: not traces("nats"), 20)


@pytest.mark.parametrize("edit", [None, "The memo now says only that the canteen is shut."])
async def test_a_run_keeps_only_the_before_quote_of_what_it_was_not_given(briefwire, edit):
    papers = corpus.write_documents(Path("papers"))
    memo = write_memo(papers / "memo.md")
    research = ("research", TOPIC, "--documents", papers, "--json")
    first = await briefwire(*research)
    memo.write_text(edit) if edit else memo.unlink()

    second = await briefwire(*research)
    await briefwire("runs", "delete", first.briefing["run"])

    assert COST in [change["before"] for change in second.briefing["changes"]]
    assert UNCITED not in second.out and files_holding(HOME, "Quillfeather") == []
    assert (await briefwire("runs", "replay", second.briefing["run"])).code == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
async def test_an_upload_that_is_cut_short_leaves_nothing(briefwire, number):
    Path("papers").mkdir()
    for n in range(300):
        Path(f"papers/{n}.md").write_text(f"{UNCITED} {os.urandom(100_000).hex()}")
    command = await briefwire.start("research", TOPIC, "--documents", "papers")

    def stored():
        return sum(path.stat().st_size for path in HOME.glob("**/BRIEFWIRE_UPLOADS/msgs/*.blk"))

    await until(lambda: stored() > 2**20)
    command.process.send_signal(number)
    await command.result()

    assert "no runs yet" in (await briefwire("runs", "list")).err
    assert files_holding(HOME, "Quillfeather") == []
    assert "no uploads" in (await briefwire("uploads", "list")).err


async def test_uploads_are_listed_and_deleted(briefwire):
    run = (await briefwire("research", TOPIC, "--documents", write_memo(), "--json")).briefing[
        "run"
    ]

    listed = (await briefwire("uploads", "list")).out
    assert re.fullmatch(rf"\w{{32}}  .*  1 document, .*  runs: {run}\n", listed)
    assert (await briefwire("uploads", "delete", listed[:32])).code == 0

    assert (await briefwire("uploads", "list")).out == "" and not any((HOME / "index").iterdir())
    assert "there is no upload" in (await briefwire("uploads", "delete", listed[:32])).err
    assert (await briefwire("runs", "export", run)).code == 0


async def test_a_large_file_is_stored_once_and_goes_with_its_last_upload(bus):
    Path("ledger.txt").write_text(text := random.Random(1).randbytes(400_000).hex())
    collection, first, second = collect(["ledger.txt"]), Upload(bus), Upload(bus)

    async def stored():
        infos = [await bus.jetstream.stream_info(s) for s in (streams.CONTENT, streams.UPLOADS)]
        return sum(info.state.bytes for info in infos)

    await first.store(collection)
    once = await stored()
    await second.store(collection)
    assert once > 400_000 and await stored() - once < 2_000
    assert [one.size for one in await list_uploads(bus)] == [len(text)] * 2

    await delete_upload(bus, first.id, HOME)
    assert await second.load(collection.manifest.documents[0]) == text.encode()
    await delete_upload(bus, second.id, HOME)
    assert await stored() == 0


async def test_a_removed_watch_and_its_runs_leave_no_byte(briefwire):
    memo = write_memo("takeover-memo.md")
    watch = (await briefwire("watch", "add", QUESTION, "--documents", memo)).out.strip()
    run = (await briefwire("refresh", "--json")).briefing["run"]

    await briefwire("watch", "remove", watch)
    await briefwire("runs", "delete", run)

    assert traces(HOME) == []
