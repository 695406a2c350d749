import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.documents.equations import from_latex
from briefwire.documents.inline import Run, line_of
from briefwire.documents.symbols import as_drawn


@pytest.mark.parametrize(
    ("before", "raised", "after", "expected"),
    [
        ("holds 10", "6", " litres", "holds 10^6 litres"),
        ("3 × 10", "−4", "", "3 × 10^−4"),
        ("40 km", "2", "", "40 km^2"),
        ("9 m s", "-1", "", "9 m s^-1"),
        ("2", "n+1", "", "2^(n+1)"),
        ("$9", "99", " a month", "$9.99 a month"),
        ("the 4", "th", " time", "the 4th time"),
        ("rose in 2019", "3", ".", "rose in 2019[3]."),
        ("was 1,250", "2", "", "was 1,250[2]"),
        ("as shown", "12,13", "", "as shown[12,13]"),
        ("was 12", "(a)", "", "was 12[a]"),
        ("<0.001", "a", "", "<0.001[a]"),
        ("rate of 4", "1", "⁄2", "rate of 4 1/2"),
    ],
)
def test_raised_text_keeps_its_meaning(before, raised, after, expected):
    assert line_of([Run(before), Run(raised, "raised"), Run(after)]) == expected


def test_a_raised_figure_is_a_mark_where_a_footnote_has_it():
    runs = [Run("repaired 14"), Run("2", "raised")]
    assert (line_of(runs), line_of(runs, notes={"2"})) == ("repaired 14²", "repaired 14[2]")


@given(st.integers(0, 10**6), st.integers(0, 999), st.sampled_from(["raised", "lowered"]))
def test_two_figures_never_run_together(base, small, script):
    assert f"{base}{small}" not in line_of([Run(f"is {base}"), Run(str(small), script)])


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{1}{4}", "1/4"),
        (r"4\frac{1}{2}", "4 1/2"),
        (r"\frac{a+b}{2}", "(a+b)/2"),
        (r"{\frac{x}{v}}^{2}", "(x/v)^2"),
        (r"{10}^{6} \times \mu", "10^6 × μ"),
        (r"\sqrt[3]{8}", "8^(1/3)"),
        (r"\sin x", r"\sin x"),
    ],
)
def test_an_equation_is_one_line(latex, expected):
    assert from_latex(latex) == expected


@given(st.lists(st.sampled_from([*"{}^_[]12 ", r"\frac", r"\sqrt"]), max_size=30).map("".join))
def test_a_broken_equation_loses_no_figure(latex):
    assert from_latex(latex).count("2") == latex.count("2")


@pytest.mark.parametrize(
    ("stored", "font", "shown"),
    [
        ("m \uf0b1", "ABCDEF+SymbolMT", "μ ±"),
        ("\xfc\xfb\xa8", "Wingdings", "✓✗☐"),
        ("P", "Wingdings 2", "✓"),
        ("!", "Wingdings", "\ufffd"),
        ("m", "Segoe UI Symbol", "m"),
    ],
)
def test_a_symbol_font_gives_what_it_draws(stored, font, shown):
    assert as_drawn(stored, font) == shown
