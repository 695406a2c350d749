from hypothesis import given
from hypothesis import strategies as st

from briefwire.ranking.glance import Glance
from briefwire.ranking.page import RankedPage
from briefwire.ranking.question import Wanted
from briefwire.schemas.page import Page

SAMPLE = "Acme Dunlin Labs we the sold fares Umsatz Umsatzerlöse 2024 12.5 | gross product (GP) GP"
WORDS = [*SAMPLE.split(), "渡轮", "票价。", ".", "\n"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=40).map(" ".join)
questions = st.lists(st.sampled_from(WORDS), min_size=1, max_size=6).map(" ".join)
QUESTION = "What fares did Acme charge?"


@given(texts, questions, st.sampled_from(["", "ACMELABS_2024.pdf"]), st.sampled_from(["en", "de"]))
def test_it_never_rules_out_what_ranking_would_find(text, question, name, language):
    page, question = Page(text=text), f"What of {question}?"
    wanted = Wanted.of(question, (), language)
    ranked = RankedPage(page, language, question, name=name)
    glance = Glance(page, language, question, name)

    assert ranked.match(wanted) <= glance.best_match(wanted) + 1e-9
    if glance.is_of_others(wanted):
        assert not any(ranked.speaks_of(at, wanted) for at in range(len(ranked.sentences)))


def is_of_others(text, name=""):
    return Glance(Page(text=text), "en", QUESTION, name).is_of_others(Wanted.of(QUESTION, (), "en"))


def test_a_page_is_of_others_only_if_it_names_them_and_not_the_subject():
    theirs = "Last year Dunlin raised its fares by a tenth."

    assert is_of_others(theirs)
    assert not is_of_others(theirs, name="acme-notes.txt")
    assert not is_of_others(f"{theirs} So did Acme.")
    assert not is_of_others("Last year we raised our fares by a tenth.")
