"""A run's events, put into words for whoever is watching."""

from dataclasses import dataclass, field

from briefwire.schemas.briefing import Usage
from briefwire.schemas.event import Event
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    PlanApproved,
    ReportPublished,
    ResearchAccepted,
    ResearchEnded,
    ResultsFound,
    RoundDecided,
    TopicDecomposed,
    UrlsSelected,
)
from briefwire.schemas.internal import (
    AttemptFailed,
    CallFinished,
    ReadingClosed,
    ResearchRejected,
    RoundPlanned,
    StopRequested,
)
from briefwire.text.plurals import counted


@dataclass
class Progress:
    stage: str = "Queued"
    round: int = 0
    pages_selected: int = 0
    pages_read: int = 0
    findings: int = 0
    usage: Usage = field(default_factory=Usage)

    def add(self, event: Event) -> None:
        self.round = max(self.round, event.round)
        self.stage = _stage(event) or self.stage
        match event:
            case UrlsSelected():
                self.pages_selected += len(event.pages)
            case FindingsExtracted(problem=""):
                self.pages_read += 1
                self.findings += len(event.extraction.findings)
            case CallFinished():
                self.usage += event.usage

    def __str__(self) -> str:
        facts = [self.stage]
        if self.round:
            facts += [f"round {self.round}", f"{self.pages_read}/{self.pages_selected} pages"]
        if self.usage.model_calls:
            facts.append(spending(self.usage))
        return " | ".join(facts)


def spending(usage: Usage) -> str:
    cost = "cost unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"
    return f"{usage.tokens:,} tokens, {cost}"


def account(event: Event) -> str:
    """One line on what happened, or nothing for an event that only moves work along."""
    match event:
        case ResearchAccepted():
            names = ", ".join(dict.fromkeys(spec.name for spec in event.models.values()))
            sources = ", ".join(source.name for source in event.sources) or "no source"
            return f"Searching {sources}, with {names or 'no model (quotes only)'}"
        case TopicDecomposed():
            return f"Split the topic into {counted(len(event.plan.questions), 'sub-question')}"
        case ResultsFound():
            hits = len({hit.url for result in event.results for hit in result.hits})
            trouble = next((result.reason for result in event.results if result.reason), "")
            kept = f"; {event.withheld} of its queries kept back, as they rest on private text"
            found = f"{event.source}: {counted(hits, 'hit')}" + (f" ({trouble})" if trouble else "")
            return found + (kept if event.withheld else "")
        case UrlsSelected(pages=()):
            return f"Round {event.round}: no new page to read"
        case UrlsSelected():
            return f"Round {event.round}: reading {counted(len(event.pages), 'page')}"
        case ContentFetched() if event.problem:
            return f"Set aside {event.page.hit.url}: {event.problem}"
        case RoundDecided():
            return f"Round {event.round}: {event.reason}"
        case AttemptFailed(cause="error"):
            return f"The step {event.handler} failed (attempt {event.attempt}): {event.reason}"
        case StopRequested():
            return f"Stopping: {event.reason}"
        case ResearchRejected():
            return f"Rejected: {event.reason}"
    return ""


def _stage(event: Event) -> str:
    match event:
        case ResearchAccepted():
            return "Planning"
        case TopicDecomposed():
            return "Planned"
        case PlanApproved() | RoundPlanned():
            return "Searching"
        case UrlsSelected():
            return "Reading"
        case ReadingClosed():
            return "Weighing"
        case RoundDecided(go_on=False):
            return "Writing"
        case StopRequested():
            return "Stopping"
        case ReportPublished() | ResearchEnded():
            return "Done"
    return ""
