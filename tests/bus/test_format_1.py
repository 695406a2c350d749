"""What the first release stored, which every later one must open."""

import pytest

from briefwire.bus import streams
from briefwire.checking.verify import verify
from briefwire.errors import BriefwireError
from briefwire.export.files import write_files
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.work import Carried, Claim
from briefwire.services.reporter.report import replay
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


async def test_a_stored_run_says_that_it_cannot_be_replayed(system):
    await restore(system.bus)

    with pytest.raises(BriefwireError, match=r"earlier release.*cannot be replayed"):
        await replay(await system.log(exported().run))


@pytest.mark.parametrize(
    "before", [r"findings\.extracted.*\.2\.", r"round\.decided.*\.2\.", "judge-write-1"]
)
async def test_a_run_that_was_unfinished_at_the_upgrade_ends_with_an_answer(
    before, system, model, monkeypatch
):
    # Its time limit would otherwise have run out long ago.
    monkeypatch.setattr(type(system.bus.clock), "awake_since", lambda self, since: 0)
    await restore(system.bus, before)

    await system.start()
    briefing = await system.client.wait(exported().run)

    assert (briefing.status, briefing.answered, briefing.edition) == ("complete", "yes", 2)
    assert "14 euros" in " ".join(evidence.quote for evidence in briefing.evidence)
    assert verify(briefing) == []
