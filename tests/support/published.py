"""A finished run with a briefing of the test's choosing, and no worker."""

from briefwire.schemas.events import ReportPublished, ResearchEnded


async def publish(system, briefing):
    """Gives the run's id."""
    log = await system.log(await system.client.submit(briefing.topic))
    digest = await log.store(briefing.model_copy(update={"run": log.run}))
    counts = {"seconds": 1, "checks": {}, "tally": briefing.process.statements, "events": 1}
    await log.publish(
        ReportPublished(
            status=briefing.status, briefing=digest, usage=briefing.usage, changes=0, **counts
        )
    )
    await log.publish(ResearchEnded(status=briefing.status))
    return log.run
