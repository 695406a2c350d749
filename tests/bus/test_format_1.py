"""What the first release stored, which every later one must open."""

from briefwire.bus import streams
from briefwire.checking.verify import verify
from briefwire.export.files import write_files
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.work import Carried, Claim
from tests.support.stored_run import FIXTURE, restore


def exported():
    return Briefing.model_validate_json((FIXTURE / "briefing.json").read_bytes())


def test_an_exported_briefing_verifies_and_renders(tmp_path):
    assert exported().statements and verify(exported()) == []
    assert all(path.stat().st_size for path in write_files(exported(), tmp_path))


async def test_a_stored_run_is_listed_and_read_in_full(system):
    await restore(system.bus)

    (info,) = await system.client.runs()

    assert (info.run, info.status) == (exported().run, "complete")
    assert await system.client.briefing(info.run) == exported()
    history, kv = await system.history(info.run), (await system.log(info.run)).kv
    assert len(history.events) == len(await system.bus.subjects(streams.EVENTS, ">"))
    assert history.usage == exported().usage
    assert await kv.get("carried.1", Carried) and await kv.items(Claim, "url.*")
