import json

import pytest

from briefwire.cli.verify import verify_file
from briefwire.errors import BriefwireError, UsageError


@pytest.fixture
async def file(system, tmp_path):
    (path := tmp_path / "briefing.json").write_text((await system.research()).model_dump_json())
    return path


async def test_a_briefing_verifies_until_it_is_edited(file, briefwire, closed_web):
    closed_web.meter.reset()
    whole = await briefwire("verify", file)
    file.write_text(file.read_text().replace("14 euros", "41 euros"))
    edited = await briefwire("verify", file)

    assert whole.code == 0 and whole.out.startswith("Verified ")
    assert edited.code == 1 and "does not match its SHA-256" in edited.out
    assert not closed_web.meter.requests


async def test_live_says_which_quotes_still_stand(file, briefwire, closed_web):
    documents = closed_web.corpus.documents
    documents["fares"]["text"] = documents["fares"]["text"].replace("14 euros", "16 euros")
    del documents["winter"]

    result = await briefwire("verify", file, "--live")

    def verdicts(page):
        return {line.split()[0] for line in result.out.splitlines() if f"/page/{page}" in line}

    assert result.code == 1 and result.out.startswith("Verified ")
    assert "GONE" in verdicts("fares")
    assert (verdicts("winter"), verdicts("punctuality")) == ({"GONE"}, {"STANDS"})


async def test_a_file_that_is_missing_is_one_line(briefwire):
    result = await briefwire("verify", "absent.json")

    assert (result.code, result.out) == (2, "")
    assert result.err == "Error: cannot read absent.json: No such file or directory\n"


@pytest.mark.parametrize(
    ("content", "kind", "words"),
    [
        (b"<!doctype html>", UsageError, "is not JSON"),
        (b"\xff\x00\x01", UsageError, "is not JSON"),
        (b"[1]", UsageError, "is not a briefing"),
        (json.dumps({"format": "pdf"}).encode(), UsageError, "is not a briefing"),
        (json.dumps({"format": 2}).encode(), UsageError, "needs a newer Briefwire"),
        (json.dumps({"format": 1}).encode(), BriefwireError, "is damaged at run"),
    ],
)
def test_any_other_file_is_named_for_what_it_is(content, kind, words, tmp_path):
    (path := tmp_path / "other.json").write_bytes(content)

    with pytest.raises(BriefwireError, match=words) as refusal:
        verify_file(path, live=False)
    assert refusal.type is kind
