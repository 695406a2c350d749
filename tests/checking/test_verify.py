import hashlib
from datetime import date

import pytest

from briefwire.checking.verify import standing, verify
from briefwire.schemas.briefing import (
    EDITION,
    Briefing,
    Evidence,
    Excerpt,
    Paragraph,
    Row,
    Section,
    Source,
    Statement,
    Stretch,
    Table,
)

QUOTES = ("Acme's kettle costs $90.", "The other costs $30.", "It is sold in 12 branches.")
STATEMENTS = (
    Statement(
        id="s1",
        text="Acme's kettle costs three times as much.",
        evidence=("e1", "e2"),
        check="analysis",
        working=("90 / 30 = 3",),
    ),
    Statement(id="s2", text=QUOTES[1], evidence=("e2",), check="quoted"),
)
BLOCKS = (Paragraph(statements=("s1",)), Excerpt(statement="s2"))


def published(quotes=QUOTES, statements=STATEMENTS, blocks=BLOCKS, above="News\n", **fields):
    """Each quote has a page of its own, where it stands below `above`."""
    sources, evidence = [], []
    for n, quote in enumerate(quotes, 1):
        text = above + quote
        digest = hashlib.sha256(text.encode()).hexdigest()
        url = f"https://example.org/{n}"
        sources.append(Source(id=f"p{n}", url=url, title="Page", text=text, sha256=digest))
        span = {"start": len(above), "end": len(text), "context": fields.get("context", ())}
        evidence.append(Evidence(id=f"e{n}", source=f"p{n}", quote=quote, **span))
    return Briefing(
        edition=fields.get("edition", EDITION),
        run="run",
        topic=fields.get("topic", "Kettles"),
        category="landscape",
        status="complete",
        date=date(2026, 1, 1),
        sections=(Section(title="Prices", blocks=blocks),),
        statements=statements,
        evidence=evidence,
        sources=sources,
    )


def saying(text, quote, working=(), blocks=(), **fields):
    statement = Statement(id="s1", text=text, evidence=("e1",), check="checked", working=working)
    return verify(published([quote], [statement], blocks, **fields))


def test_an_untouched_briefing_verifies():
    assert verify(published()) == []


def test_a_statement_rests_on_its_context_and_the_topic():
    said = ("In 2021 the Rocket cost $5.", "It cost $5.")
    above, context = "Prices in 2021\n", [Stretch(start=0, end=14)]
    assert saying(*said, above=above, context=context, topic="The Rocket") == []
    assert saying(*said, above=above, topic="The Rocket")
    assert saying(*said, above=above, context=context)


@pytest.mark.parametrize(("column", "holds"), [("2022", True), ("2021", False)])
def test_a_cell_is_checked_under_its_headings(column, holds):
    table = Table(columns=(column,), rows=(Row(label="Sales ($ million)", cells=(("s1",),)),))
    row = "Sales | 2022: $90 | 2021: $30 | (in millions)"
    assert (saying("90", row, blocks=[table]) == []) == holds


def test_the_answer_names_statements_that_exist():
    briefing = published().model_copy(update={"answer": ("s1", "s9")})
    assert verify(briefing) == ["the answer: there is no statement s9"]


@pytest.mark.parametrize(
    ("text", "quote", "working"),
    [
        ("It has 77 users.", "It has users.", ()),
        ("The change was 5%.", "The change was -5%.", ()),
        ("It costs 5 yuan.", "It costs 5 yen.", ()),
        ("It draws 5 MW.", "It draws 5 mW.", ()),
        ("It costs 5 Mio. €.", "It costs $5 million.", ()),
        ("Sales were $30 in 2022.", "Sales | 2022: $90 | 2021: $30", ()),
        ("The mean was $60.", "Sales | A: $90 | B: $30 | (in millions)", ("(90 + 30) / 2 = 60",)),
    ],
)
def test_what_the_first_edition_passed_still_verifies(text, quote, working):
    assert saying(text, quote, working, above="77 users\n", edition=1) == []
    assert saying(text, quote, working, above="77 users\n")


def test_the_first_edition_still_fails_a_wrong_figure():
    assert saying("It costs $6.", "It costs $5.", edition=1, topic="Is it $6?")


@pytest.mark.parametrize(
    ("kind", "at", "change", "failure"),
    [
        ("sources", 2, {"text": "Other"}, "source p3: the text does not match"),
        ("sources", 2, {"id": "p2"}, "source p2: the id is used 2 times"),
        ("evidence", 2, {"quote": "It cures."}, "evidence e3: the quote is not the text"),
        ("evidence", 2, {"end": 0, "quote": ""}, "evidence e3: the quote is not the text"),
        ("evidence", 2, {"start": -9, "end": -1, "quote": "branches"}, "evidence e3: the quote"),
        ("evidence", 2, {"context": [{"start": 0, "end": 999}]}, "evidence e3: its context"),
        ("evidence", 2, {"context": [{"start": -1, "end": 2}]}, "evidence e3: its context"),
        ("evidence", 0, {"source": "p9"}, "evidence e1: there is no source p9"),
        ("statements", 0, {"evidence": []}, "statement s1: it cites no evidence"),
        ("statements", 0, {"evidence": ["e9\n\x1b"]}, "statement s1: there is no evidence e9  "),
        ("statements", 0, {"text": "It costs $95."}, 'statement s1: the figure "$95"'),
        ("statements", 0, {"working": ["90 / 30 = 4"]}, "statement s1: the working"),
        ("statements", 0, {"check": "quoted"}, "statement s1: it is marked as quoted"),
        ("statements", 0, {"id": "s7"}, 'section "Prices": there is no statement s1'),
        ("statements", 1, {"check": "checked"}, "statement s2: it is shown as a quote"),
    ],
)
def test_each_kind_of_tampering_is_named(kind, at, change, failure):
    data = published().model_dump(mode="json")
    data[kind][at].update(change)
    assert any(line.startswith(failure) for line in verify(Briefing.model_validate(data)))


@pytest.mark.parametrize(
    ("now", "stands"),
    [
        ("New banner.\nIt  costs\u00a0$20. Buy it.", True),
        ("It costs $25.", False),
        ("It costs $200.", False),
        ("It costs $20.50.", False),
        ("", False),
    ],
)
def test_a_quote_stands_if_only_its_spacing_or_place_changed(now, stands):
    briefing = published(["It costs $20", "Other"])
    assert standing(briefing, "p1", now) == {"e1": stands}
