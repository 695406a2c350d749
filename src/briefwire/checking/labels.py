"""The check for a model's text that is no statement: headings, labels and reasons."""

from collections.abc import Iterable

from briefwire.checking.faults import figure_faults, literal_faults
from briefwire.checking.grounds import Ground
from briefwire.checking.literals import links_in
from briefwire.checking.spelling import normal
from briefwire.text.language import guess_language


def is_plain(text: str, allowed: Iterable[str]) -> bool:
    """Whether the text has no link, and no figure, date or domain that the allowed texts lack."""
    text = normal(text)
    grounds = [Ground(passage) for passage in allowed]
    return not (
        links_in(text)
        or any(literal_faults(text, grounds))
        or any(figure_faults(text, grounds, guess_language(text)))
    )
