"""From a run's history to its briefing. Given the same events, it gives the same briefing."""

import asyncio
import dataclasses
from collections.abc import Callable

from briefwire.bus.log import RunLog
from briefwire.errors import Failure
from briefwire.history import History
from briefwire.models.asking import Asker
from briefwire.schemas.briefing import Briefing
from briefwire.schemas.events import ResearchAccepted, RoundDecided
from briefwire.schemas.internal import StopRequested
from briefwire.schemas.pages import Page
from briefwire.schemas.terms import Budget
from briefwire.services.reporter.assemble import assemble
from briefwire.services.reporter.compiling import compile_dossier
from briefwire.services.reporter.dossier import Body, Dossier
from briefwire.services.reporter.exhibits import Gathered, gather
from briefwire.services.reporter.quotes import quotes_body
from briefwire.services.reporter.writing.writer import write


@dataclasses.dataclass(frozen=True)
class Draft:
    dossier: Dossier
    gathered: Gathered
    body: Body

    async def finish(self, history: History) -> Briefing:
        """`history` now holds the writer's calls too."""
        events = history.events
        began = history.get(ResearchAccepted) or events[0]
        seconds = round(max(0.0, (events[-1].at - began.at).total_seconds()), 1)
        dossier = dataclasses.replace(self.dossier, seconds=seconds)
        return await asyncio.to_thread(assemble, dossier, self.gathered, self.body, history.usage)


async def draft(
    log: RunLog,
    history: History,
    asker_for: Callable[[ResearchAccepted, Budget], Asker],
    stop: StopRequested | None,
) -> Draft:
    """With no model, or if the writer fails, the findings are published as quotes."""
    dossier = await compile_dossier(history, lambda digest: log.load(Page, digest), stop)
    gathered = await asyncio.to_thread(gather, dossier)
    run = history.get(ResearchAccepted)
    if not stop and run and run.models and gathered.exhibits:
        asker = asker_for(run, history.all(RoundDecided)[-1].left)
        try:
            return Draft(dossier, gathered, await write(dossier, gathered.exhibits, asker))
        except Failure as failure:
            reason = str(failure).rstrip(".")
            setback = f"The briefing could not be written, so it only quotes: {reason}."
            dossier = dataclasses.replace(dossier, setbacks=(*dossier.setbacks, setback))
    body = await asyncio.to_thread(quotes_body, dossier, gathered.exhibits)
    return Draft(dossier, gathered, body)
