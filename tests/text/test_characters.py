from hypothesis import given
from hypothesis import strategies as st

from briefwire.text.characters import one_line, storable
from briefwire.text.shorten import within_bytes

ANY_TEXT = st.text(st.characters() | st.sampled_from("\ud800\udfff\x1b\u202e\n"))


@given(ANY_TEXT)
def test_storable_text_can_be_encoded_and_keeps_its_offsets(text):
    assert len(storable(text).encode().decode()) == len(text)


@given(ANY_TEXT)
def test_one_line_has_no_break_escape_or_reordering_mark(text):
    assert set(one_line(text)).isdisjoint("\n\x1b\u202e\ud800")


@given(ANY_TEXT, st.integers(0, 20))
def test_a_cut_by_bytes_falls_between_characters(text, size):
    cut = within_bytes(text, size)

    assert len(cut.encode()) <= size
    assert storable(text).startswith(cut)
