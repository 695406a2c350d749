"""What becomes of each statement that a model drafts."""

import re

import pytest

from briefwire.checking.verify import verify
from briefwire.errors import Failure
from briefwire.schemas.briefing import Tally
from briefwire.schemas.layout import Layout
from briefwire.services.reporter.writing.writer import write
from tests.support.model_client import ScriptedClient
from tests.support.writing import QUOTES, case, published

BODY = {
    "title": "Body",
    "draws_on": "questions",
    "task": "Answer.",
    "blocks": ["paragraph", "steps", "code"],
}
ONLY_BODY = Layout(sections=[BODY])


def line(text, *cites, kind="fact", working=()):
    return {"text": text, "cites": cites, "kind": kind, "working": working}


SOUND = line("Acme charges $90 for its kettle.", "e1")


def drafts(*lines, form="paragraph"):
    """A writer whose first part is sound, and whose second has these lines."""
    blocks = [
        {"part": 1, "form": "paragraph", "lines": [SOUND]},
        {"part": 2, "form": form, "lines": lines},
    ]
    return lambda call: {"blocks": blocks}


def objects_to(words):
    def judge(call):
        listed = re.findall(r"^(s\d+) (.*)", call.prompt.material, re.MULTILINE)
        return {
            "rulings": [
                {"id": n, "supported": words not in text, "problem": "overstated"}
                for n, text in listed
            ]
        }

    return judge


def rewrites(text, **more):
    return lambda call: {"rewrites": [{"id": "s1", "cites": [], "text": text, **more}]}


async def written(layout=ONLY_BODY, category="landscape", **script):
    research, quotes = case(category=category)
    client = ScriptedClient(**{"StatementRewrites": lambda call: {"rewrites": []}, **script})
    body = await write(research, quotes, client, layout=layout)
    assert verify(published(research, quotes, body)) == []
    return body, client


def checks(body):
    return {statement.text: statement.check for statement in body.statements}


def blocks(body, kind):
    return [block for section in body.sections for block in section.blocks if block.kind == kind]


@pytest.mark.parametrize("category", ["product", "comparison", "howto", "factcheck", "landscape"])
async def test_nothing_gets_through_from_a_model_that_invents_and_approves_itself(category):
    lies = [
        line("It pleased 8765 buyers.", "e1"),
        line("It must please 8765 buyers.", "e1", kind="analysis"),
        line("It pleased 8765 buyers in all.", "e1", working=["8765 * 1 = 8765"]),
        line("See https://invented.example/proof.", "e1"),
        line("See invented.example for proof.", "e2"),
        line("It was tested by Invented Laboratories.", "e4"),
        line("An invented page agrees.", "e8765", "https://invented.example/1"),
    ]

    def sections(call):
        reply = call.usual()
        for block in reply["blocks"]:
            block["lines"][0]["working"] = ["8765 + 0 = 8765"]
            block["lines"] += lies
        reply["blocks"].append({"part": 1, "form": "code", "lines": [line("invented 8765", "e6")]})
        return reply

    def table(call):
        cells = [{**lie, "row": "Acme", "column": "Price"} for lie in lies]
        labels = [("8765 buyers", "Price"), ("Acme", "invented.example")]
        return {
            "cells": cells + [{**SOUND, "row": row, "column": column} for row, column in labels]
        }

    def outline(call):
        return {"groups": [{**g, "heading": "Loved by 8765"} for g in call.usual()["groups"]]}

    def rewrite(call):
        return {"rewrites": [{**r, "text": "Truly 8765 buyers."} for r in call.usual()["rewrites"]]}

    body, _ = await written(
        None,
        category,
        SectionDraft=sections,
        TableDraft=table,
        VerdictDraft=lambda call: {"lines": lies, "ruling": "supported"},
        BriefingOutline=outline,
        StatementRewrites=rewrite,
    )
    assert not re.search("8765|invented", repr((body.sections, body.statements)), re.IGNORECASE)
    assert body.tally.dropped >= len(lies)
    survivors = sum(statement.check != "quoted" for statement in body.statements)
    assert body.tally.drafted == survivors + body.tally.replaced + body.tally.dropped


async def test_a_dropped_hedge_is_rewritten_and_judged_again():
    mended = "In mice, filtering may reduce deposits."
    body, client = await written(
        SectionDraft=drafts(line("Filtering prevents deposits.", "e3")),
        StatementRulings=objects_to("prevents"),
        StatementRewrites=rewrites(mended),
    )
    assert checks(body) == {SOUND["text"]: "checked", mended: "checked"}
    assert body.tally == Tally(drafted=2, rewritten=1)
    assert "Problem: overstated" in client.asked("StatementRewrites")[0].prompt.material
    assert mended in client.asked("StatementRulings")[-1].prompt.material


@pytest.mark.parametrize("kind", ["fact", "analysis"])
async def test_an_invented_fact_gets_one_rewrite_and_then_gives_way_to_its_quote(kind):
    body, client = await written(
        SectionDraft=drafts(line("Regulators banned the filter.", "e3", kind=kind)),
        StatementRulings=objects_to("banned"),
        StatementRewrites=rewrites("The filter was banned."),
    )
    assert checks(body) == {SOUND["text"]: "checked", QUOTES[2][1]: "quoted"}
    assert body.tally == Tally(drafted=2, replaced=1)
    assert len(client.asked("StatementRewrites")) == 1


async def test_a_rewrite_cannot_relabel_a_fact_as_analysis():
    body, _ = await written(
        SectionDraft=drafts(line("It boils in 2 minutes.", "e4")),
        StatementRewrites=rewrites("It boils in 3 minutes.", kind="analysis"),
    )
    assert checks(body)["It boils in 3 minutes."] == "checked"


@pytest.mark.parametrize("second", [[], [("s9", True)], [("s2", True), ("s2", False)]])
async def test_only_a_clear_approval_of_that_very_statement_counts(second):
    rulings = [{"id": name, "supported": ok} for name, ok in [("s1", True), *second]]
    body, client = await written(
        SectionDraft=drafts(line("Filtering helps.", "e3")),
        StatementRulings=lambda call: {"rulings": rulings},
        StatementRewrites=rewrites("Filtering helps.", working=["1 + 1 = 2"]),
    )
    assert "Filtering helps." not in checks(body)
    assert len(client.asked("StatementRulings")) == 1


async def test_the_judge_sees_only_the_cited_evidence_and_the_context_that_is_used():
    _, client = await written(SectionDraft=drafts(line("Its seller has 14 branches.", "e4")))
    material = client.asked("StatementRulings")[0].prompt.material
    assert re.findall(r"^\[(e\d)\]", material, re.MULTILINE) == ["e1", "e4"]
    assert material.count("The shop has 14 branches") == 1


async def test_a_derived_figure_is_published_with_its_working():
    derived = line("Acme's costs three times as much.", "e1", "e2", working=["90 / 30 = 3"])
    body, _ = await written(SectionDraft=drafts(derived))
    assert body.statements[1].working == ("90 / 30 = 3",)


async def test_half_sentences_repeats_and_markup_are_not_published():
    body, _ = await written(
        SectionDraft=drafts(
            line("- **Testers** timed it at\n3 minutes [e4].", "[E4]"),
            line("Testers timed it at 3 minutes!", "e4"),
            line("The testers also found that the", "e4"),
        )
    )
    assert [s.text for s in body.statements] == [SOUND["text"], "Testers timed it at 3 minutes."]
    assert body.tally == Tally(drafted=4, dropped=2)


async def test_a_failed_step_leaves_no_hole_in_the_procedure():
    steps = [line("Time the boil.", "e4"), line("Wait 9 minutes.", "e4")]
    body, _ = await written(SectionDraft=drafts(*steps, form="steps"))
    assert len(blocks(body, "steps")[0].items) == 2
    assert checks(body)[QUOTES[3][1]] == "quoted"


async def test_code_is_the_source_s_own():
    body, _ = await written(SectionDraft=drafts(line("kettlectl wipe", "e6"), form="code"))
    assert blocks(body, "code")[0].statement == body.statements[1].id
    assert body.statements[1].text == QUOTES[5][1]


@pytest.mark.parametrize(
    ("judge_objects", "shown"), [("nothing", True), ("e4 and e5 disagree", False)]
)
async def test_a_disagreement_is_shown_side_by_side_if_the_judge_sees_it_too(judge_objects, shown):
    body, _ = await written(
        Layout(sections=[BODY, {"title": "Contradictions", "draws_on": "disagreements"}]),
        SectionDraft=drafts(line("Testers and customers differ.", "e4", "e5"), form="conflict"),
        StatementRulings=objects_to(judge_objects),
    )
    texts = {statement.id: statement.text for statement in body.statements}
    sides = [texts[side] for block in blocks(body, "contrast") for side in block.sides]
    assert sides == [QUOTES[3][1], QUOTES[4][1]] * shown
    assert (body.sections[-1].title == "Contradictions") is shown


@pytest.mark.parametrize(
    ("judge_objects", "ruling"),
    [("nothing", "mixed"), ("is: mixed", "inconclusive"), ("Timings", "inconclusive")],
)
async def test_a_ruling_stands_only_with_its_reasons(judge_objects, ruling):
    reasons = [
        line("The claim holds in part.", "e4", kind="analysis"),
        line("Timings vary.", "e4", "e5"),
    ]
    body, _ = await written(
        None,
        "factcheck",
        VerdictDraft=lambda call: {"lines": reasons, "ruling": "mixed"},
        StatementRulings=objects_to(judge_objects),
    )
    assert blocks(body, "verdict")[0].ruling == ruling


async def test_a_table_keeps_its_given_columns_and_a_failed_cell_is_unknown():
    cells = [
        {**line("$90", "e1"), "row": "Acme", "column": "price"},
        {**line("High", "e4"), "row": "Acme", "column": "Speed"},
        {**line("$30", "e2"), "row": "Globex", "column": "Price"},
        {**line("1 minute", "e2"), "row": "Globex", "column": "Speed"},
        {**line("Good", "e2"), "row": "Globex", "column": "Looks"},
    ]
    grid = {
        "title": "Grid",
        "draws_on": "body",
        "task": "Compare.",
        "blocks": ["table"],
        "columns": ["Price", "Speed"],
    }
    body, client = await written(
        Layout(sections=[grid, BODY]), TableDraft=lambda call: {"cells": cells}
    )
    (table,) = blocks(body, "table")
    texts = {statement.id: statement.text for statement in body.statements}
    shown = {row.label: [[texts[s] for s in cell] for cell in row.cells] for row in table.rows}
    assert table.columns == ("Price", "Speed")
    assert shown == {"Acme": [["$90"], ["High"]], "Globex": [["$30"], []]}
    assert (
        "$30 {this is the Price of Globex}" in client.asked("StatementRulings")[-1].prompt.material
    )


async def test_with_no_survivor_the_failure_carries_the_tally():
    with pytest.raises(Failure, match=r"passed its checks \(2 drafted, 2 replaced by quotes, 0 d"):
        await written(SectionDraft=drafts(line("It helps.", "e3")), StatementRulings=objects_to(""))
