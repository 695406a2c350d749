"""The product's own reasons are in the briefing's language."""

import ast
import re
from pathlib import Path

import pytest

from briefwire.export.labels import Labels, catalogue
from briefwire.schemas.page import Search
from briefwire.schemas.setback import Setback
from tests.support.research import briefing_of, ranked

NOTES = catalogue("notes")
ROOT = Path(__file__).parents[2]


def test_each_note_is_in_every_language_with_the_same_blanks():
    for text, translations in NOTES.items():
        assert {"en", *translations} == set(catalogue()["thousands"]), text
        blanks = {frozenset(re.findall(r"{\w+}", one)) for one in (text, *translations.values())}
        assert len(blanks) == 1, text


def test_no_note_is_left_behind_when_the_code_is_reworded():
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("services/**/*.py"), *ROOT.glob("schemas/*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    written = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    assert set(NOTES) - written - {text.partition(": ")[0] for text in written} == set()


@pytest.mark.parametrize(
    ("text", "german"),
    [
        ("Not read: the {sheet} | it is hidden.", "Nicht gelesen: the {sheet} | it is hidden."),
        ("Ein Modell schrieb: {dies} | das", "Ein Modell schrieb: {dies} | das"),
    ],
)
def test_words_that_are_not_ours_stay_as_they_came(text, german):
    assert (Labels("de").note(text), Labels("en").note(text)) == (german, text)


def test_a_german_briefing_has_no_english_note():
    topic = "Was kostet der Speicher von Zephyr? Wo liegt die Sicherung von Orbit?"
    briefing = briefing_of(
        ranked("a", "Der Speicher von Zephyr kostet 4 Euro.", topic),
        topic=topic,
        searches=(Search(round=1, source="web", query="Zephyr", outcome="nothing"),),
        setbacks=(Setback(kind="budget", text="The budget did not cover another round."),),
        stopped_because="The budget was spent.",
    )
    process = briefing.process
    notes = [
        *(briefing.source_quality, briefing.sources[0].credibility.reason),
        *(gap.reason for gap in briefing.gaps),
        *(row.confidence.reason for row in briefing.coverage),
        *(process.stopped_because, *process.setbacks),
        *(process.review.weakness, process.review.remedy),
    ]
    assert len(notes) == 10
    assert not re.findall(r"\b(?:the|a|no|of|with|found)\b", " ".join(notes), re.IGNORECASE)
