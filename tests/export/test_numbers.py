import pytest

from briefwire.export.labels import Labels
from briefwire.export.numbers import badge, compact, cost, percent
from briefwire.schemas.page import Engagement

ENGLISH = Labels.nearest("en")


@pytest.mark.parametrize(
    ("value", "shown"), [(0, "0"), (12_000, "12K"), (999_700, "1M"), (2_540_000_000, "2.5B")]
)
def test_a_large_figure_is_shortened(value, shown):
    assert compact(value) == shown


def test_rounding_never_turns_some_into_none_or_most_into_all():
    assert [percent(share) for share in (0, 0.004, 0.996, 1)] == ["0%", "<1%", ">99%", "100%"]
    assert [cost(usd, ENGLISH) for usd in (0, 0.002, None)] == ["$0.00", "<$0.01", "unknown"]


def test_a_badge_shows_zero_and_the_singular():
    assert badge(Engagement(points=0, comments=1), ENGLISH) == "▲ 0 · 1 comment"
