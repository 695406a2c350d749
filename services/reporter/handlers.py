"""Publishes the briefing, whether the run finished or was stopped, and ends the run."""

from collections import Counter

from briefwire.bus.handlers import handler
from briefwire.bus.log import RunLog
from briefwire.schemas.events import ReportPublished, ResearchEnded, RoundDecided
from briefwire.schemas.internal import StopRequested
from briefwire.services.reporter.remembering import memory_of
from briefwire.services.reporter.reporting import prepare_report
from briefwire.steps.history import History
from briefwire.steps.memory import hand_on
from briefwire.steps.tools import Tools


@handler(RoundDecided, ReportPublished)
async def report(event: RoundDecided, log: RunLog, tools: Tools) -> None:
    if not event.go_on:
        await _publish(log, tools, stop=None)


@handler(StopRequested, ReportPublished, when_stopped=True)
async def salvage(event: StopRequested, log: RunLog, tools: Tools) -> None:
    """Keeps what was found, without a model. It races `report` for the one subject."""
    await _publish(log, tools, stop=event)


@handler(ReportPublished, ResearchEnded, when_stopped=True)
async def end(event: ReportPublished, log: RunLog, tools: Tools) -> None:
    await hand_on(log, event)
    await log.publish(ResearchEnded(status=event.status, reason=event.reason))


async def _publish(log: RunLog, tools: Tools, stop: StopRequested | None) -> None:
    if await log.has(ReportPublished):
        return
    history = await History().catch_up(log)
    report = await prepare_report(
        log, history, lambda run, left: tools.models(log, run, 0, left), stop
    )
    if not stop:
        await history.catch_up(log)
    briefing = await report.finish(history)
    digest = await log.store(briefing)
    memory = memory_of(history, report.dossier, briefing, digest)
    await log.publish(
        ReportPublished(
            status=briefing.status,
            briefing=digest,
            memory=await log.store(memory) if memory else "",
            usage=briefing.usage,
            seconds=briefing.process.seconds,
            checks=Counter(statement.check for statement in briefing.statements),
            tally=briefing.process.statements,
            changes=len(briefing.changes),
            events=len(history.events),
            salvaged=stop is not None,
            reason=stop.reason if stop else "",
        )
    )


HANDLERS = (report, salvage, end)
