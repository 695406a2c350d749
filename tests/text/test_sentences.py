import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.text.sentences import MAX_SENTENCE_CHARACTERS, split_sentences

TEXTS = st.text() | st.lists(st.sampled_from([*'.!?。 \n\r"”)[1]aZ字', "Dr.", "x" * 400])).map(
    "".join
)


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["It rose by 3.5% (p < 0.05).", "Then it fell."],
        ["Dr. Lee et al. (2020) disagree, e.g. In Fig. 2.", "So do we."],
        ["J. R. Tolkien joined the U.S. Army.", "It left the U.S.", "The rest stayed."],
        ["He said “Stop.”", "Nobody did!", "Why?"],
        ["It opened in 1889.[1][2]", "It still stands."],
        ["1. Install v2.1 from example.com.", "iPhone users need not."],
        ["The answer was no.", "No. 5 won."],
        ["Am 3. Oktober kamen ca. 20 Gäste, z. B. Anna.", "Danach war Ruhe."],
        ["TP. Hồ Chí Minh có 9,3 triệu dân.", "Đây là thành phố lớn nhất."],
        ["यह पहला है।", "यह दूसरा है।"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize(
    "expected", [["增长了3.5%。", "他说：“好！”", "真的吗？"], ["東京は首都です。", "人口は多い。"]]
)
def test_chinese_and_japanese_need_no_spaces(expected):
    assert sentences("".join(expected)) == expected


def test_a_newline_ends_a_sentence_even_after_an_abbreviation():
    assert sentences("Ask Dr.\nsmith\r\n\n  Next ") == ["Ask Dr.", "smith", "Next"]


def test_an_overlong_run_is_cut_at_a_pause():
    pieces = sentences("one thing and then another, " * 80)
    assert len(pieces) > 2
    assert all(piece.endswith("another,") for piece in pieces)


@pytest.mark.parametrize("unit", [".", "a", "a. ", "1.", "字", ".[1]", ". \t"])
def test_long_degenerate_text_is_covered_to_its_end(unit):
    text = unit * 50_000
    assert split_sentences(text)[-1].end == len(text.rstrip())


@given(TEXTS)
def test_sentences_are_trimmed_bounded_and_lose_nothing(text):
    position = 0
    for start, end in split_sentences(text):
        sentence = text[start:end]
        assert position <= start < end <= start + MAX_SENTENCE_CHARACTERS
        assert sentence == sentence.strip() and "\n" not in sentence
        assert not text[position:start].strip()
        position = end
    assert not text[position:].strip()
