from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.text.dates import stated_date


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-05T09:00:00Z",
        "By Ann Lee, MARCH 5th, 2024 and updated 2024-04-01",
        "tue, 05 mar 2024 09:00:00 gmt",
        "05.03.2024",
        "5. März 2024",
        "5 de marzo de 2024",
        "5 марта 2024 г.",
        "5 marca 2024",
        "2024年3月5日",
    ],
)
def test_the_first_full_date_is_read_in_many_languages(text):
    assert stated_date(text) == date(2024, 3, 5)


@given(
    st.dates(date(1500, 1, 1), date(2999, 12, 31)), st.sampled_from(["%F", "%d %B %Y", "%b %d, %Y"])
)
def test_a_date_reads_back_as_it_was_written(day, form):
    assert stated_date(f"Published {day:{form}}.") == day


@given(st.text())
def test_no_text_raises(text):
    assert isinstance(stated_date(text), date | None)
