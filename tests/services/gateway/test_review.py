import pytest

from benchmarks.support.corpus import TOPIC
from briefwire.cli.review import edited
from briefwire.errors import UsageError

COST = "What does a Norvik ferry crossing cost?"
BATTERY = "What battery does each vessel carry?"


async def test_a_run_waits_off_the_clock_through_a_restart_for_an_edited_plan(
    system, gateway, closed_web, setenv
):
    setenv(max_active_runs=1)
    http, workers = await gateway(), await system.start()
    run, behind = await http.start(review=True), await http.start("Rhubarb", review=True)
    await http.until(behind, "awaits_review")
    await workers.aclose()

    proposed = (await http.get(f"/api/runs/{run}/plan")).json()
    assert (proposed["questions"][0]["text"], closed_web.meter.requests) == (COST, [])
    for questions in ([], [" "], ["a"] * 21):
        reply = await http.post(f"/api/runs/{run}/approve", json={"questions": questions})
        assert (reply.status_code, reply.json()["field"]) == (422, "questions")
    edit = {"questions": [COST, BATTERY, COST]}
    replies = [await http.post(f"/api/runs/{run}/approve", json=body) for body in (edit, edit, {})]
    assert [reply.status_code for reply in replies] == [200, 200, 409]

    await system.start()
    briefing = await system.client.wait(run)
    assert [section.title for section in briefing.sections] == [COST, BATTERY]

    await http.post(f"/api/runs/{behind}/cancel")
    assert (await http.post(f"/api/runs/{behind}/approve")).status_code == 409
    assert (await http.until(behind, "ended"))["status"] == "cancelled"


async def test_a_run_without_review_cannot_have_its_plan_replaced(gateway):
    http = await gateway()
    reply = await http.post(f"/api/runs/{await http.start()}/approve", json={"questions": [COST]})
    assert (reply.status_code, "without review" in reply.text) == (409, True)


async def test_the_terminal_edits_the_plan(system, briefwire):
    await system.start()
    typed = f"9 oops\n-2\n+ {BATTERY}\n\n".encode()
    result = await briefwire("research", TOPIC, "--review", "--json", typed=typed)

    assert "'9 oops' is not an edit" in result.err
    assert [section["title"] for section in result.briefing["sections"]] == [COST, BATTERY]


def test_edits_replace_remove_and_add():
    assert edited(["a", "b"], "2. c d") == ["a", "c d"]
    assert edited(["a", "b"], "-1") == edited(["a", "b"], "- 1") == ["b"]
    assert edited(["a"], "+b") == ["a", "b"]
    for command in ("0 x", "3 x", "1", "-1 x", "yes please", "+", "² x"):
        with pytest.raises(UsageError):
            edited(["a", "b"], command)
