"""Opt-in: a whole run through a real model. `pytest -s` shows its replies and the briefing."""

import json
import os

import pytest

from benchmarks.support.corpus import FACTS
from briefwire.checking.verify import verify
from briefwire.schemas.internal_events import CallFinished

# Read on import, before the tests' environment is cleared.
PREFIX = "BRIEFWIRE_TEST_"
SETTINGS = {
    f"BRIEFWIRE_{name.removeprefix(PREFIX)}": value
    for name, value in os.environ.items()
    if name.startswith(f"{PREFIX}MODEL")
}


@pytest.mark.skipif("BRIEFWIRE_MODEL" not in SETTINGS, reason="BRIEFWIRE_TEST_MODEL is not set")
@pytest.mark.timeout(3600)
async def test_whatever_a_real_model_says_the_briefing_verifies(system, setenv, tmp_path):
    setenv(SETTINGS)
    (folder := tmp_path / "documents").mkdir()
    for name in ("fares", "punctuality", "winter"):
        (folder / f"{name}.md").write_text("# {}\n\n{}\n".format(*FACTS[name]))

    briefing = await system.research(
        "The Norvik electric ferries",
        documents=[folder],
        sources=["documents"],
        angles=["Cost: what does a crossing cost?", "Reliability: how reliable are they?"],
        depth="quick",
        max_sources=3,
    )

    calls = [e for e in (await system.history(briefing.run)).events if isinstance(e, CallFinished)]
    for call in calls:
        said = call.reason or json.loads(call.reply)
        print(f"{call.part}, {call.seconds:.0f} s, {call.usage.tokens} tokens: {said}")
    print(briefing.model_dump_json(indent=1, include={"status", "statements", "process", "usage"}))
    assert briefing.status in ("complete", "partial")
    assert briefing.statements and verify(briefing) == []
    assert any(call.step.startswith("extract") and not call.failure for call in calls)
