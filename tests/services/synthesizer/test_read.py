"""The one reading call of a round, and the moves that it asks for."""

import re

from benchmarks.writing_replies import numbered
from briefwire.schemas.limits import Budget
from briefwire.schemas.plan import SubQuestion
from briefwire.schemas.work import Carried
from briefwire.services.synthesizer.decide import reason_to_stop
from briefwire.services.synthesizer.read import read
from briefwire.services.synthesizer.round import Round
from tests.support.model_client import ScriptedClient
from tests.support.writing import QUESTIONS, case, many_pages

HIDDEN = "Trade payables came to 812 pounds."
LONG = "\n\n".join(
    ["# Report", "## Kettles", *many_pages(600), "## Ledger", HIDDEN, "## Notes", *many_pages(9)]
)


async def reading(texts, review, window=128_000, asked=QUESTIONS[:1]):
    research = case(texts, questions=asked, window=window)
    round = Round(
        number=1,
        run=research.accepted,
        plan=research.plan,
        left=Budget(tokens=10**6),
        carried=Carried(),
        pages={page.id: page for page in research.pages},
    )
    client = ScriptedClient(window=window, RoundReview=lambda call: review(call.prompt.material))
    decision = await read(round, client)
    (call,) = client.calls
    return round, decision, call.prompt.material


def no_gaps(prompt):
    return {"gaps": []}


def texts_of(round, passages):
    return [round.pages[one.page].page.text[one.start : one.end] for one in passages]


async def test_what_the_model_keeps_is_kept_and_a_settled_question_ends_the_search():
    def review(prompt):
        (number,) = (n for n, text in numbered(prompt).items() if "$90" in text)
        return {"keep": [number, 0, 99], "gaps": []}

    round, decision, _ = await reading(["Rain fell all day.", "Each kettle costs $90."], review)

    assert texts_of(round, decision.kept) == ["Each kettle costs $90."]
    assert reason_to_stop(round, decision, round.left)[0]


async def test_nothing_is_settled_without_evidence():
    _, decision, _ = await reading(["Rain fell all day."], no_gaps)

    assert [gap.question for gap in decision.carried.open] == ["q1"]


async def test_words_are_looked_up_in_a_page_that_is_held_and_that_earns_another_round():
    gap = {"question": 1, "lookups": [{"words": "trade payables", "source": 1}]}

    round, decision, prompt = await reading([LONG], lambda prompt: {"keep": [1], "gaps": [gap]})

    assert HIDDEN not in prompt
    assert texts_of(round, decision.unread) == [f"Ledger\n{HIDDEN}"]
    assert reason_to_stop(round, decision, round.left) == ("", None)


async def test_a_section_of_a_long_page_is_opened_by_its_number():
    def review(prompt):
        number = int(re.search(r"\((\d+)\) Ledger", prompt)[1])
        return {"keep": [1], "gaps": [{"question": 1, "sections": [number, 999]}]}

    round, decision, _ = await reading([LONG], review)

    assert texts_of(round, decision.unread) == [f"Ledger\n{HIDDEN}"]


async def test_a_long_page_is_read_in_a_small_window():
    _, decision, prompt = await reading([LONG], lambda prompt: {"keep": [1], "gaps": []}, 4096)

    assert decision.kept and len(numbered(prompt)) > 10


async def test_a_long_page_that_is_held_and_not_shown_is_named_and_can_be_looked_up():
    def review(prompt):
        number = int(re.search(r"not shown: \((\d+)\) Ledger", prompt)[1])
        return {"gaps": [{"question": 1, "lookups": [{"words": "payables", "source": number}]}]}

    other = "\n\n".join(["# Ledger", *["Walkers crossed the ridge at dawn. " * 30] * 30])
    round, decision, _ = await reading([LONG, f"{other}The payables were paid."], review)

    (found,) = texts_of(round, decision.unread)
    assert found.endswith("The payables were paid.")


async def test_of_like_reports_the_one_whose_title_has_the_name_and_year_is_read_first():
    said = "Cash flow at Acme and Globex in 2019 and 2020 was known to be strong. " * 3
    titles = ("Globex 2020", "Acme 2019", "Acme 2020")
    asked = [SubQuestion(id="q1", text="What was Acme's cash flow in 2020?")]

    _, _, prompt = await reading([f"# {t}\n\n{said}" for t in titles], no_gaps, asked=asked)

    assert re.findall(r"Source \d: (\w+ \d+)", prompt) == list(reversed(titles))
