"""A run as its page shows it, built up from its events."""

from dataclasses import dataclass, field
from typing import Literal

from briefwire.bus.log import RunLog
from briefwire.runs.progress import Progress, account
from briefwire.schemas.event import Event
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    PlanApproved,
    ReportPublished,
    ResearchEnded,
    TopicDecomposed,
    UrlsSelected,
)
from briefwire.schemas.findings import Finding
from briefwire.schemas.internal import ResearchRejected, ResearchRequested, RoundPlanned
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import Plan
from briefwire.schemas.work import Assignment

QUOTES_SHOWN = 2

_CERTAINTY = {"high": 2, "medium": 1, "low": 0}


@dataclass
class Reading:
    page: Assignment
    state: Literal["waiting", "read", "set_aside"] = "waiting"
    problem: str = ""
    findings: int = 0
    snapshot: str = ""


@dataclass
class Lead:
    """A finding that the briefing may or may not come to cite."""

    finding: Finding
    reading: Reading
    quote: str = ""

    @property
    def strength(self) -> tuple[int, float, float]:
        return _CERTAINTY[self.finding.certainty], self.finding.fit, self.finding.score


@dataclass
class Board:
    log: RunLog
    topic: str = ""
    focus: str = ""
    plan: Plan | None = None
    progress: Progress = field(default_factory=Progress)
    readings: dict[str, Reading] = field(default_factory=dict)
    leads: dict[str, list[Lead]] = field(default_factory=dict)
    """By sub-question."""
    lines: list[str] = field(default_factory=list)
    has_report: bool = False
    ended: ResearchEnded | None = None
    interrupted: bool = False
    _review: bool = False
    _sequence: int = 0

    @classmethod
    async def of(cls, log: RunLog) -> "Board":
        board = cls(log)
        async for sequence, event in log.read():
            board.add(sequence, event)
        return board

    @property
    def awaits_review(self) -> bool:
        return self._review and self.progress.stage == "Planned" and not self.interrupted

    def best(self, question: str) -> list[Lead]:
        leads = self.leads.get(question, [])
        return sorted(leads, key=lambda lead: lead.strength, reverse=True)[:QUOTES_SHOWN]

    def add(self, sequence: int, event: Event) -> None:
        if sequence <= self._sequence:
            return
        self._sequence = sequence
        self.progress.add(event)
        if line := account(event):
            self.lines.append(line)
        match event:
            case ResearchRequested(request=request):
                self.topic, self.focus, self._review = request.topic, request.focus, request.review
            case ResearchRejected():
                self.topic = self.topic or event.excerpt
            case TopicDecomposed() | PlanApproved() | RoundPlanned():
                self.plan = event.plan
            case UrlsSelected():
                self.readings |= {page.id: Reading(page) for page in event.pages}
            case ContentFetched():
                self.readings[event.page.id] = Reading(
                    event.page,
                    state="set_aside" if event.problem else "waiting",
                    problem=event.problem,
                    snapshot=event.snapshot,
                )
            case FindingsExtracted() if event.page in self.readings:
                self._add_findings(event, self.readings[event.page])
            case ReportPublished():
                self.has_report = True
            case ResearchEnded():
                self.ended = event

    async def cut_quotes(self) -> None:
        """Loads a snapshot only for a quote that is shown, and only until it is cut."""
        pages: dict[str, Page] = {}
        for lead in (lead for question in self.leads for lead in self.best(question)):
            if not lead.quote and (snapshot := lead.reading.snapshot):
                if snapshot not in pages:
                    pages[snapshot] = await self.log.load(Page, snapshot)
                lead.quote = pages[snapshot].text[lead.finding.start : lead.finding.end]

    def _add_findings(self, event: FindingsExtracted, reading: Reading) -> None:
        reading.problem = reading.problem or event.problem
        reading.state = "set_aside" if reading.problem else "read"
        reading.findings = len(event.extraction.findings)
        for finding in event.extraction.findings:
            self.leads.setdefault(finding.question, []).append(Lead(finding, reading))
