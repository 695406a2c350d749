from briefwire.bus.log import RunLog
from briefwire.errors import BriefwireError
from briefwire.models.access import Models
from briefwire.models.purse import Purse
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.events import ReportPublished
from briefwire.schemas.internal import StopRequested
from briefwire.services.reporter.reporting import prepare_report
from briefwire.steps.history import History


async def replay(log: RunLog) -> Briefing:
    """The briefing again, from the stored events. It has no model to call, and writes nothing."""
    whole = await History().catch_up(log)
    if not (published := whole.get(ReportPublished)):
        raise BriefwireError(f"run {log.run} has published no briefing to replay")
    history = History(whole.events[: published.events])
    stop = history.get(StopRequested) if published.salvaged else None
    report = await prepare_report(
        log, history, lambda run, left: Models(log, 0, run.models, {}, Purse(left)), stop
    )
    return await report.finish(history)
