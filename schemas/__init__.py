"""What is sent and stored. Only the request, the briefing and the events named here are public."""

from typing import TYPE_CHECKING

from briefwire.lazy import exports

__all__ = [
    "Briefing",
    "ContentFetched",
    "FindingsExtracted",
    "PlanApproved",
    "QueriesPlanned",
    "ReportPublished",
    "ResearchAccepted",
    "ResearchEnded",
    "ResearchRequest",
    "ResultsFound",
    "RoundDecided",
    "TopicDecomposed",
    "UrlsSelected",
]

if TYPE_CHECKING:
    from briefwire.schemas.briefing import Briefing
    from briefwire.schemas.events import (
        ContentFetched,
        FindingsExtracted,
        PlanApproved,
        QueriesPlanned,
        ReportPublished,
        ResearchAccepted,
        ResearchEnded,
        ResultsFound,
        RoundDecided,
        TopicDecomposed,
        UrlsSelected,
    )
    from briefwire.schemas.request import ResearchRequest
else:
    __getattr__ = exports(__name__, __all__, ("request", "briefing", "events"))


def __dir__() -> list[str]:
    return __all__
