"""From a run's history to its briefing. Given the same events, it gives the same briefing."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from briefwire.bus.log import RunLog
from briefwire.checking.verify import verify
from briefwire.errors import Failure
from briefwire.models.asking import Asker
from briefwire.schemas.briefing import Briefing, Change, Usage
from briefwire.schemas.events import ResearchAccepted, RoundDecided
from briefwire.schemas.internal import StopRequested
from briefwire.schemas.terms import Budget
from briefwire.services.reporter import changes
from briefwire.services.reporter.assemble import assemble
from briefwire.services.reporter.carrying import carried_body, cited_again
from briefwire.services.reporter.comparing import Comparison, compare
from briefwire.services.reporter.compiling import compile_dossier
from briefwire.services.reporter.dossier import Body, Dossier, Exhibit, Previous
from briefwire.services.reporter.exhibits import Gathered, gather
from briefwire.services.reporter.news import unheard, worth_telling
from briefwire.services.reporter.quotes import quotes_body
from briefwire.services.reporter.writing.writer import write
from briefwire.steps.history import History


@dataclass(frozen=True)
class Report:
    dossier: Dossier
    gathered: Gathered
    body: Body
    changes: tuple[Change, ...] = ()

    async def finish(self, history: History) -> Briefing:
        """`history` now holds the writer's calls too."""
        events = history.events
        began = history.get(ResearchAccepted) or events[0]
        seconds = round(max(0.0, (events[-1].at - began.at).total_seconds()), 1)
        dossier = replace(self.dossier, seconds=seconds)
        briefing = await asyncio.to_thread(
            assemble, dossier, self.gathered, self.body, history.usage
        )
        since = dossier.previous.memory.today if dossier.previous else None
        return briefing.model_copy(update={"changed_since": since, "changes": self.changes})


async def prepare_report(
    log: RunLog,
    history: History,
    asker_for: Callable[[ResearchAccepted, Budget], Asker],
    stop: StopRequested | None,
) -> Report:
    dossier = await compile_dossier(history, log, stop)
    gathered = await asyncio.to_thread(gather, dossier)
    run, asker = history.get(ResearchAccepted), None
    if run and run.models and gathered.exhibits and not stop:
        asker = asker_for(run, history.all(RoundDecided)[-1].left)
    if dossier.previous:
        return await _refreshed(dossier, dossier.previous, gathered, asker)
    return await _new(dossier, gathered, gathered.exhibits, asker)


async def _new(
    dossier: Dossier, gathered: Gathered, exhibits: Sequence[Exhibit], asker: Asker | None
) -> Report:
    """With no model, or if the writer fails, the findings are published as quotes."""
    if asker:
        try:
            return Report(dossier, gathered, await write(dossier, exhibits, asker))
        except Failure as failure:
            dossier = _set_back(
                dossier, "The briefing could not be written, so it only quotes", failure
            )
    return Report(dossier, gathered, await asyncio.to_thread(quotes_body, dossier, exhibits))


async def _refreshed(
    dossier: Dossier, previous: Previous, gathered: Gathered, asker: Asker | None
) -> Report:
    last, exhibits = previous.briefing, gathered.exhibits
    news = await asyncio.to_thread(unheard, dossier, previous, exhibits)
    # Ranking picks dozens of quotes a page, of which only the best are news.
    judged = [exhibit for exhibit in news if exhibit.source.extraction.by_model]
    comparison = Comparison()
    if asker and judged:
        try:
            comparison = await compare(judged, list(cited_again(last, exhibits).values()), asker)
        except Failure as failure:
            dossier = _set_back(dossier, "New evidence was not checked for contradictions", failure)
    found = (*changes.revised(dossier), *changes.arrived(dossier, judged, comparison))
    is_quiet = not found and len(judged) == len(news) and previous.memory.stands_for(dossier.plan)
    body = carried_body(last, exhibits) if asker and is_quiet else None
    if body is not None:
        holds = await asyncio.to_thread(_still_holds, dossier, gathered, body)
        if holds:
            return Report(dossier, gathered, body)
    # What changed goes first, so that a writer short of room still sees it.
    changed = [change.after for change in found if change.after]
    disputed = {exhibit.id for exhibit in comparison.contradicts.values()}
    ordered = sorted(
        exhibits, key=lambda e: e.id not in disputed and not any(c in e.quote for c in changed)
    )
    made = await _new(dossier, gathered, ordered, asker)
    quoted = [exhibit for exhibit in exhibits if exhibit.id in made.body.offered]
    ranked = worth_telling([e for e in news if not e.source.extraction.by_model], quoted)
    return replace(made, changes=(*found, *changes.arrived(dossier, ranked, Comparison())))


def _still_holds(dossier: Dossier, gathered: Gathered, body: Body) -> bool:
    """The text round a quote may have changed, and a statement may have rested on that."""
    return not verify(assemble(dossier, gathered, body, Usage()))


def _set_back(dossier: Dossier, what: str, failure: Failure) -> Dossier:
    return replace(dossier, setbacks=(*dossier.setbacks, f"{what}: {str(failure).rstrip('.')}."))
