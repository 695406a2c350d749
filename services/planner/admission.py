"""Lets runs in from the queue, and ends those that overrun."""

import time

from briefwire.bus.handlers import Later, handler
from briefwire.bus.log import RunLog
from briefwire.bus.presence import Presence
from briefwire.errors import UsageError
from briefwire.schemas.events import PlanApproved, ResearchAccepted, ResearchEnded, TopicDecomposed
from briefwire.schemas.internal import ResearchRejected, ResearchRequested, StopRequested
from briefwire.services.planner.acceptance import accept
from briefwire.services.planner.intake import reject
from briefwire.steps.tools import Tools

WATCH_SECONDS = 1.0


@handler(
    ResearchRequested, ResearchAccepted, ResearchRejected, ResearchEnded, StopRequested, waits=True
)
async def admit(event: ResearchRequested, log: RunLog, tools: Tools) -> Later | None:
    """Keeps its event on a timer while the run is active.

    The consumer allows only so many such events, so its backlog is the queue of runs.
    """
    if not (run := await log.get(ResearchAccepted)):
        if rejected := await log.get(ResearchRejected):
            await reject(log, rejected.reason, rejected.excerpt)
            return None
        searchers = await Presence(log.link, log.pool).searchers()
        waited = time.time() - max(event.at.timestamp(), log.link.steady_since)
        if not searchers and waited < tools.settings.worker_timeout:
            return Later(WATCH_SECONDS)
        try:
            terms = await accept(event.request, tools.settings, tools.providers, searchers)
        except UsageError as error:
            await reject(log, str(error), event.request.topic)
            return None
        run = await log.publish(terms)
    if run.request.review and await log.get(TopicDecomposed):
        # Waiting for a person takes neither time nor a place from the queue.
        return None
    return await _watch(log, run, since=run.at.timestamp(), seconds=run.limits.seconds)


@handler(PlanApproved, StopRequested, waits=True)
async def keep_time(event: PlanApproved, log: RunLog, tools: Tools) -> Later | None:
    """Starts the clock again after a review."""
    run = await log.require(ResearchAccepted)
    if not run.request.review:
        return None
    used = ((await log.require(TopicDecomposed)).at - run.at).total_seconds()
    return await _watch(log, run, since=event.at.timestamp(), seconds=run.limits.seconds - used)


async def _watch(log: RunLog, run: ResearchAccepted, since: float, seconds: float) -> Later | None:
    if log.link.private:
        # Nothing worked on a local run while its command was not running.
        since = max(since, log.link.opened_at)
    if (left := seconds - log.link.clock.awake_since(since)) > 0:
        return Later(min(left, WATCH_SECONDS))
    reason = f"the time limit of {run.limits.seconds:g} s was reached"
    await log.publish(StopRequested(ending="timed_out", reason=reason))
    return None
