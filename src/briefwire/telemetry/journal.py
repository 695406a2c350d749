"""A log line for each event that this process writes: its outline, never its content."""

import structlog

from briefwire.bus.observer import Observer
from briefwire.schemas import events
from briefwire.schemas.base import Event
from briefwire.schemas.internal_events import CallFinished

logger = structlog.get_logger()


class Journal(Observer):
    def published(self, event: Event) -> None:
        log = logger.bind(run=event.run, round=event.round)
        match event:
            case events.ResearchAccepted():
                log.info(event.name)
            case events.RoundDecided():
                log.info(event.name, go_on=event.go_on)
            case events.ReportPublished():
                log.info(event.name, seconds=event.seconds, **event.usage.model_dump())
            case events.ResearchEnded():
                log.info(event.name, status=event.status, reason=event.reason)
            case CallFinished() if event.failure:
                log.warning(event.name, to=event.service, part=event.part, failure=event.failure)
            case _:
                log.debug(event.name, part=event.part)
