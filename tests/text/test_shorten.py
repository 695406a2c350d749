import pytest

from briefwire.text.shorten import clip


@pytest.mark.parametrize(
    ("text", "clipped"),
    [
        ("Kosten der Straßenbauvorhaben im Norden", "Kosten der…"),
        ("It costs 1,234,567,890,123,456 euros", "It costs…"),
        ("Donaudampfschifffahrtsgesellschaft", "Donaudampfschifffahr…"),
    ],
)
def test_a_cut_leaves_no_half_word_unless_it_is_the_only_one(text, clipped):
    assert clip(text, 6) == clipped
