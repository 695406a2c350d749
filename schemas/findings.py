from typing import Literal

from briefwire.schemas.base import Record

Certainty = Literal["high", "medium", "low"]


class Finding(Record):
    """A stretch of a page, cut by code, that bears on one sub-question."""

    question: str
    """The sub-question's id; empty for a quote on the topic that fits none of them."""
    start: int
    end: int
    claim: str = ""
    """A model's unchecked note of what the quote shows. Never published."""
    certainty: Certainty = "medium"
    score: float = 0.0
    """How well the quote's words match the sub-question. Only ranking sets this and the rest."""
    fit: float = 0.0
    """From 0 to 1, how much of the sub-question the quote speaks of, in its context."""
    page_match: float = 0.0
    """From 0 to 1, how far the page is about the sub-question."""


class Revision(Record):
    """A cited sentence that its page no longer has."""

    question: str
    before: str
    after: str | None
    """What the page says in its place, if anything."""


class Extraction(Record):
    """All that reading one page gave."""

    findings: tuple[Finding, ...] = ()
    by_model: bool = False
