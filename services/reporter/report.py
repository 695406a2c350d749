"""From a run's state to its briefing. Given the same events, it gives the same briefing."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from briefwire.bus.log import RunLog
from briefwire.checking.verify import verify
from briefwire.errors import BriefwireError, Failure
from briefwire.llm.allowance import Allowance
from briefwire.llm.client import ModelClient
from briefwire.llm.metering import MeteredClient
from briefwire.pipeline.state import RunState
from briefwire.schemas.briefing import Briefing, Change, Usage
from briefwire.schemas.events import ReportPublished, ResearchAccepted, RoundDecided
from briefwire.schemas.internal_events import StopRequested
from briefwire.schemas.limits import Budget
from briefwire.schemas.setback import Setback
from briefwire.services.reporter import changes
from briefwire.services.reporter.briefing import assemble
from briefwire.services.reporter.changes import (
    Comparison,
    carried_body,
    cited_again,
    compare,
    unheard,
    worth_telling,
)
from briefwire.services.reporter.extractive import extractive_body
from briefwire.services.reporter.quotes import Gathered, gather
from briefwire.services.reporter.research import Body, Previous, Quote, Research, load_research
from briefwire.services.reporter.writing.writer import write


@dataclass(frozen=True)
class Report:
    research: Research
    gathered: Gathered
    body: Body
    changes: tuple[Change, ...] = ()

    async def finish(self, state: RunState) -> Briefing:
        """`state` now holds the writer's calls too."""
        events = state.events
        began = state.get(ResearchAccepted) or events[0]
        seconds = round(max(0.0, (events[-1].at - began.at).total_seconds()), 1)
        research = replace(self.research, seconds=seconds)
        briefing = await asyncio.to_thread(
            assemble, research, self.gathered, self.body, state.usage
        )
        since = research.previous.memory.today if research.previous else None
        return briefing.model_copy(update={"changed_since": since, "changes": self.changes})


async def prepare_report(
    log: RunLog,
    state: RunState,
    client_for: Callable[[ResearchAccepted, Budget], ModelClient],
    stop: StopRequested | None,
) -> Report:
    research = await load_research(state, log, stop)
    gathered = await asyncio.to_thread(gather, research)
    run, client = state.get(ResearchAccepted), None
    if run and run.models and gathered.quotes and not stop:
        client = client_for(run, state.all(RoundDecided)[-1].left)
    if research.previous:
        return await _refreshed(research, research.previous, gathered, client)
    return await _new(research, gathered, gathered.quotes, client)


async def _new(
    research: Research, gathered: Gathered, quotes: Sequence[Quote], client: ModelClient | None
) -> Report:
    """With no model, or if the writer fails, the findings are published as quotes."""
    if client:
        try:
            return Report(research, gathered, await write(research, quotes, client))
        except Failure as failure:
            research = _set_back(
                research, "The briefing could not be written, so it only quotes", failure
            )
    return Report(research, gathered, await asyncio.to_thread(extractive_body, research, quotes))


async def _refreshed(
    research: Research, previous: Previous, gathered: Gathered, client: ModelClient | None
) -> Report:
    last, quotes = previous.briefing, gathered.quotes
    news = await asyncio.to_thread(unheard, research, previous, quotes)
    # Ranking picks dozens of quotes a page, of which only the best are news.
    judged = [quote for quote in news if quote.source.extraction.by_model]
    comparison = Comparison()
    if client and judged:
        try:
            comparison = await compare(judged, list(cited_again(last, quotes).values()), client)
        except Failure as failure:
            research = _set_back(
                research, "New evidence was not checked for contradictions", failure
            )
    found = (*changes.revised(research), *changes.arrived(research, judged, comparison))
    is_quiet = not found and len(judged) == len(news) and previous.memory.stands_for(research.plan)
    body = carried_body(last, quotes) if client and is_quiet else None
    if body is not None:
        holds = await asyncio.to_thread(_still_holds, research, gathered, body)
        if holds:
            return Report(research, gathered, body)
    # What changed goes first, so that a writer short of room still sees it.
    changed = [change.after for change in found if change.after]
    disputed = {quote.id for quote in comparison.contradicts.values()}
    ordered = sorted(
        quotes, key=lambda e: e.id not in disputed and not any(c in e.text for c in changed)
    )
    made = await _new(research, gathered, ordered, client)
    quoted = [quote for quote in quotes if quote.id in made.body.offered]
    ranked = worth_telling([e for e in news if not e.source.extraction.by_model], quoted)
    return replace(made, changes=(*found, *changes.arrived(research, ranked, Comparison())))


def _still_holds(research: Research, gathered: Gathered, body: Body) -> bool:
    """The text round a quote may have changed, and a statement may have rested on that."""
    return not verify(assemble(research, gathered, body, Usage()))


def _set_back(research: Research, what: str, failure: Failure) -> Research:
    setback = Setback.of(failure, f"{what}: {str(failure).rstrip('.')}.")
    return replace(research, setbacks=(*research.setbacks, setback))


async def replay(log: RunLog) -> Briefing:
    """The briefing again, from the stored events. It has no model to call, and writes nothing."""
    whole = await RunState.of(log)
    if not (published := whole.get(ReportPublished)):
        raise BriefwireError(f"run {log.run} has published no briefing to replay")
    state = RunState(whole.events[: published.events])
    stop = state.get(StopRequested) if published.salvaged else None
    report = await prepare_report(
        log, state, lambda run, left: MeteredClient(log, 0, run.models, {}, Allowance(left)), stop
    )
    return await report.finish(state)
