"""A briefing in the making: what is to be written, and each line on its way through the checks."""

from dataclasses import dataclass, field
from typing import Literal

from briefwire.errors import Failure
from briefwire.schemas.briefing import Ruling
from briefwire.schemas.layout import Form, SectionPlan
from briefwire.services.reporter.research import Quote


@dataclass(frozen=True)
class Part:
    """A section, or a stretch of one under its own heading."""

    section: SectionPlan
    heading: str = ""
    quotes: tuple[Quote, ...] = ()
    """Empty for a part that is written from the body."""
    words: int = 0
    forms: tuple[Form, ...] = ()
    continues: bool = False
    """Another writer opens this heading."""


@dataclass(frozen=True)
class Note:
    """A statement of the body, as the closing sections see it."""

    under: str
    text: str
    cites: tuple[str, ...]
    rank: int
    """Its place within its part. Parts open with their answer, so low ranks matter most."""


@dataclass(eq=False, kw_only=True)
class Line:
    """A statement that a model drafted. It is published only if it is `approved`."""

    text: str
    cites: tuple[str, ...]
    check: Literal["checked", "analysis"]
    working: tuple[str, ...] = ()
    cell: tuple[str, str] | None = None
    """Its row and column."""
    implies: str = ""
    """What its place in the document asserts beyond its text. The judge rules on both."""
    fault: str = ""
    approved: bool = False
    rewritten: bool = False


@dataclass
class Piece:
    """A block that a model drafted."""

    form: Form | Literal["conflict"]
    lines: list[Line] = field(default_factory=list)
    quotes: tuple[str, ...] = ()
    """The quotes that it shows as they are: code, or the sides of a conflict."""
    ruling: Ruling = "inconclusive"


@dataclass
class Draft:
    part: Part
    pieces: list[Piece] = field(default_factory=list)
    failure: Failure | None = None
    """Why it could not be written or checked in full."""

    @property
    def lines(self) -> list[Line]:
        return [line for piece in self.pieces for line in piece.lines]
