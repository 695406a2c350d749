import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.pipeline.editions import Edition
from briefwire.schemas.page import Page

BEFORE = "The line opened in May. A ticket costs $1,400 a year, and rose 5% in 2025. Dogs go free."
QUOTE = "A ticket costs $1,400 a year, and rose 5% in 2025."


def fate(now, before=BEFORE, quote=QUOTE):
    start = before.index(quote)
    old, new = Edition(Page(text=before)), Edition(Page(text=now))
    (only,) = new.fates(old, start, start + len(quote))
    return only.same, only.after and now[only.after.start : only.after.end]


@pytest.mark.parametrize(
    "written",
    [
        "A ticket costs $1400 a year, and rose 5 % in 2025.",
        "A TICKET costs $1,400 a year – and rose 5% in 2025.[12]",
        "A ticket costs $1,400 a year,\nand rose 5% in 2025.",
        "A tick\u00adet costs\u00a0$1,400 a year, and rose 5% in 2025 (updated 3 May 2026).",
    ],
)
def test_another_look_is_the_same_sentence(written):
    assert fate(BEFORE.replace(QUOTE, written))[0]


@pytest.mark.parametrize(
    "written",
    [
        "A ticket costs $1,900 a year, and rose 5% in 2025.",
        "A ticket costs €1,400 a year, and rose 5% in 2025.",
        "A ticket costs $1,400 a year, and rose -5% in 2025.",
        "A ticket costs $1,400 a year, and rose 5% in 2024.",
        "A ticket costs $1.400 a year, and rose 5% in 2025.",
        "It is untrue that a ticket costs $1,400 a year, and rose 5% in 2025.",
        "A ticket costs $1,400 a year.",
    ],
)
def test_another_meaning_is_a_change(written):
    assert fate(BEFORE.replace(QUOTE, written)) == (False, written)


def test_a_like_sentence_that_was_always_there_does_not_hide_a_withdrawal():
    twin = "For children, a ticket costs $1,400 a year, and rose 5% in 2025."

    assert fate(f"{twin} Dogs go free.", before=f"{twin} {QUOTE} Dogs go free.") == (False, None)


def test_a_change_is_seen_in_a_script_without_spaces():
    before, quote = "航线五月开通。成人票价为十四元。宠物免费。", "成人票价为十四元。"

    assert fate(before.replace("十四", "二十"), before, quote) == (False, "成人票价为二十元。")


@given(st.text(max_size=300), st.text(max_size=300))
def test_fates_point_into_the_new_text_and_nothing_changes_against_itself(before, now):
    old, new = Edition(Page(text=before)), Edition(Page(text=now))

    assert all(one.same for one in old.fates(old, 0, len(before)))
    assert old.added_since(old) == []
    for one in new.fates(old, 0, len(before)):
        assert one.after is None or now[one.after.start : one.after.end].strip()
