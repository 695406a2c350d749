import pytest

from briefwire.checking.verify import standing, verify
from briefwire.schemas.briefing import Briefing, Excerpt, Paragraph, Section, Statement
from briefwire.services.reporter.research import Body
from tests.support.writing import QUOTES, case, published

BODY = Body(
    sections=(
        Section(title="Prices", blocks=(Paragraph(statements=("s1",)), Excerpt(statement="s2"))),
    ),
    statements=(
        Statement(
            id="s1",
            text="Acme's kettle costs three times as much.",
            evidence=("e1", "e2"),
            check="analysis",
            working=("90 / 30 = 3",),
        ),
        Statement(id="s2", text=QUOTES[1][1], evidence=("e2",), check="quoted"),
    ),
)


def test_an_untouched_briefing_verifies():
    assert verify(published(*case(), BODY)) == []


@pytest.mark.parametrize(
    ("kind", "at", "change", "failure"),
    [
        ("sources", 2, {"text": QUOTES[2][1]}, "source p3: the text does not match"),
        ("sources", 2, {"id": "p4"}, "source p4: the id is used 2 times"),
        ("evidence", 2, {"quote": "It cures."}, "evidence e3: the quote is not the text"),
        ("evidence", 2, {"end": 0, "quote": ""}, "evidence e3: the quote is not the text"),
        ("evidence", 2, {"start": -9, "end": -1, "quote": "branches"}, "evidence e3: the quote"),
        ("evidence", 0, {"source": "p9"}, "evidence e1: there is no source p9"),
        ("statements", 0, {"evidence": []}, "statement s1: it cites no evidence"),
        ("statements", 0, {"evidence": ["e9\n\x1b"]}, "statement s1: there is no evidence e9  "),
        ("statements", 0, {"text": "It costs $95."}, 'statement s1: the figure "95"'),
        ("statements", 0, {"working": ["90 / 30 = 4"]}, "statement s1: the working"),
        ("statements", 0, {"check": "quoted"}, "statement s1: it is marked as quoted"),
        ("statements", 0, {"id": "s7"}, 'section "Prices": there is no statement s1'),
        ("statements", 1, {"check": "checked"}, "statement s2: it is shown as a quote"),
    ],
)
def test_each_kind_of_tampering_is_named(kind, at, change, failure):
    data = published(*case(), BODY).model_dump(mode="json")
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
    briefing = published(*case([("q1", "It costs $20"), ("q1", "Other")]), Body())
    assert standing(briefing, "p1", now) == {"e1": stands}
