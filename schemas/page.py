"""What sources find and what is read from it."""

from datetime import date
from typing import Literal

from briefwire.schemas.base import Record

DOCUMENT_SCHEME = "document:"
"""Begins the address of a file that the caller gave."""

Outcome = Literal["found", "nothing", "failed", "rate_limited", "not_configured"]


def is_document(url: str) -> bool:
    return url.startswith(DOCUMENT_SCHEME)


class Engagement(Record):
    """How much attention an item got. It says nothing about whether the item is true."""

    points: int | None = None
    comments: int | None = None
    stars: int | None = None
    views: int | None = None
    volume_usd: float | None = None
    odds: float | None = None
    level: float = 0.0
    """The figures above on one log scale, from 0 to 1."""


class Hit(Record):
    """One search result."""

    url: str
    title: str = ""
    snippet: str = ""
    """Empty on a hit that is being rechecked, and that no search has just found."""
    author: str = ""
    published: date | None = None
    engagement: Engagement | None = None
    key: str = ""
    """The source's own handle for the item, if it reads its items itself."""
    revision: str = ""
    """Differs whenever the item does, if the source can tell."""
    private: bool = False
    """The source knows that the item is not public."""


class Mark(Record):
    """Names the text from `start` up to the next mark, such as "p. 3" or "12:40"."""

    start: int
    label: str
    url: str = ""


class Page(Record):
    """Clean text. Each line is one block: a paragraph, heading, list item or table row."""

    text: str
    title: str = ""
    author: str = ""
    published: date | None = None
    marks: tuple[Mark, ...] = ()
    validator: str = ""
    """What lets the page's server say that it has not changed. Only the fetcher reads it."""
    private: bool = False
    """It is a document, or from a host or a source that is not known to be public."""


class SourceProfile(Record):
    """What the planner needs to know to ask a source well."""

    name: str
    suits: str = ""
    """The questions that it answers, in a line. Empty for a source that suits every question."""
    style: Literal["sentence", "keywords"] = "sentence"
    max_query_characters: int = 300
    max_queries: int = 24
    """Per round."""
    requests_per_second: float | None = None
    burst: int = 1
    """How many requests may start together, where the quota is counted by the minute."""
    reads_count: bool = True
    """Whether reading an item counts against that rate, as a search does."""
    reads: bool = False
    """Whether it reads its own hits. Set from the source's methods."""


class Search(Record):
    """One query to one source, and how it went."""

    round: int
    source: str
    query: str
    outcome: Outcome
    hits: int = 0
    reason: str = ""


class Document(Record):
    name: str
    """How the document is cited: its path from the folder that was named."""
    size: int
    sha256: str

    @property
    def revision(self) -> str:
        return self.sha256[:16]


class Skipped(Record):
    name: str
    reason: str


class Manifest(Record):
    """The contents of an upload."""

    version: int = 1
    origin: str = ""
    """A hash of the paths that were named. Runs over the same paths share their topic's memory."""
    documents: tuple[Document, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    @property
    def size(self) -> int:
        return sum(document.size for document in self.documents)
