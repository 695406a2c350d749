"""What a briefing is made from. Everything that follows is a pure function of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from briefwire.schemas.briefing import Briefing, Gap, Section, Statement, Tally
from briefwire.schemas.findings import Extraction, Finding, Revision
from briefwire.schemas.memory import Memory
from briefwire.schemas.pages import Hit, Page, Search
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest


@dataclass(frozen=True, kw_only=True)
class Selected:
    """A hit that the run set out to read."""

    id: str
    via: str
    hit: Hit


@dataclass(frozen=True, kw_only=True)
class ReadPage(Selected):
    page: Page
    extraction: Extraction
    snapshot: str = ""
    """The digest that `page` is stored under."""
    private: bool = False
    revisions: tuple[Revision, ...] = ()

    @property
    def title(self) -> str:
        return self.page.title or self.hit.title or self.hit.url

    @property
    def published(self) -> date | None:
        return self.page.published or self.hit.published


@dataclass(frozen=True, kw_only=True)
class UnreadPage(Selected):
    problem: str


@dataclass(frozen=True)
class Previous:
    """The topic's last run."""

    memory: Memory
    briefing: Briefing
    pages: dict[str, Page]
    """By id, each known page as it was then."""


@dataclass(frozen=True, kw_only=True)
class Dossier:
    run: str
    request: ResearchRequest
    today: date
    plan: Plan
    pages: tuple[ReadPage, ...] = ()
    """In the order of selection, round by round."""
    unread: tuple[UnreadPage, ...] = ()
    searches: tuple[Search, ...] = ()
    summary: str = ""
    """A model's running summary. Unchecked, so never published."""
    themes: tuple[str, ...] = ()
    open_questions: dict[str, str] = field(default_factory=dict)
    """By sub-question id, what the last round left open. Possibly a model's unchecked words."""
    failures: tuple[Gap, ...] = ()
    """Sources, documents and sub-questions that failed, by name."""
    rounds: int = 0
    stopped_because: str = ""
    setbacks: tuple[str, ...] = ()
    """Time or budget ran out, or a model step fell back."""
    ending: Literal["finished", "timed_out", "cancelled", "failed"] = "finished"
    models: dict[str, str] = field(default_factory=dict)
    seconds: float = 0.0
    previous: Previous | None = None
    private: bool = False

    @property
    def language(self) -> str:
        """The language to write in."""
        return self.request.language or self.plan.language


@dataclass(frozen=True)
class Exhibit:
    """A finding that statements may cite, under the id that they cite it by."""

    id: str
    source: ReadPage
    finding: Finding

    @property
    def quote(self) -> str:
        return self.source.page.text[self.finding.start : self.finding.end]


@dataclass(frozen=True, kw_only=True)
class Body:
    """The document itself, written or quoted. Its statements cite exhibits."""

    sections: tuple[Section, ...] = ()
    statements: tuple[Statement, ...] = ()
    offered: frozenset[str] = frozenset()
    """The ids of the exhibits that were shown to the writer, or quoted."""
    quotes_only: bool = False
    tally: Tally = field(default_factory=Tally)
    setbacks: tuple[str, ...] = ()
    """Each part that fell back from a model to quotes, and why."""


def by_question(exhibits: Iterable[Exhibit]) -> list[list[Exhibit]]:
    groups: dict[str, list[Exhibit]] = {}
    for exhibit in exhibits:
        groups.setdefault(exhibit.finding.question, []).append(exhibit)
    return list(groups.values())
