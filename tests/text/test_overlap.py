import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.text.overlap import repeats

SAID = "In 2024 Acme bought Beta, and the board approved a rise from $10 to $20 per seat."


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (SAID, SAID.upper()),
        (SAID, f"{SAID}[12]"),
        (SAID, SAID.replace("approved", "then formally approved")),
        (SAID, "Acme bought Beta, and the board approved a rise from $10 to $20 per seat in 2024."),
        ("Sales at the firm rose by 5% in 2024.", "Sales at the firm rose 5% in 2024."),
        ("电池寿命约为八年。", "电池寿命约为八年"),
    ],
)
def test_nearly_the_same_words_repeat(a, b):
    assert repeats(a, b)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("$20", "$21"),
        ("$20", "€20"),
        ("$20", "$20 million"),
        ("$10 to $20", "$20 to $10"),
        ("approved", "never approved"),
        ("approved", "may have approved"),
        ("approved", "rejected"),
        ("Acme", "Gamma"),
        ("Acme bought Beta", "Beta bought Acme"),
    ],
)
def test_one_word_that_turns_the_sense_is_no_repeat(old, new):
    assert not repeats(SAID, SAID.replace(old, new))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (
            "Die neue Anlage im Norden läuft seit Mai.",
            "Die neue Anlage im Norden läuft nicht seit Mai.",
        ),
        ("Giá điện sinh hoạt sẽ tăng năm nay.", "Giá điện sinh hoạt sẽ không tăng năm nay."),
        ("电池寿命约为8年。", "电池寿命约为9年。"),
    ],
)
def test_differences_count_in_other_languages(a, b):
    assert not repeats(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Acme acquired Globex.", "Acme was acquired by Globex."),
        ("Acme acquired Globex.", "Globex acquired Acme."),
        ("Acme was acquired by Globex.", "Globex was acquired by Acme."),
        ("In 2024 Acme acquired the firm Globex.", "In 2024 Acme was acquired by the firm Globex."),
        ("Acme is part of Globex.", "Globex is part of Acme."),
        ("Acme is in Globex.", "Globex is in Acme."),
    ],
)
def test_who_did_it_to_whom_counts(a, b):
    assert not repeats(a, b) and not repeats(b, a)


@given(st.text(), st.text())
def test_repeating_is_reflexive_and_symmetric(a, b):
    assert repeats(a, a)
    assert repeats(a, a + b) == repeats(a + b, a)


@given(st.integers(0), st.integers(1))
def test_different_figures_never_repeat(figure, more):
    assert not repeats(f"{SAID} It has {figure} users.", f"{SAID} It has {figure + more} users.")
