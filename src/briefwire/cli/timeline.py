"""`runs show`: what happened when, and what each step took."""

from collections import defaultdict
from collections.abc import Iterator

from briefwire.cli.terminal import to_width
from briefwire.runs.control import Runs
from briefwire.runs.listing import describe_run, find_run
from briefwire.runs.progress import account, spending
from briefwire.schemas.briefing import Usage
from briefwire.schemas.events import (
    PUBLIC_EVENTS,
    ContentFetched,
    FindingsExtracted,
    QueriesPlanned,
    ResultsFound,
)
from briefwire.schemas.internal import CallFinished, CallStarted
from briefwire.steps.history import History
from briefwire.text.plurals import counted


async def timeline(runs: Runs, run: str) -> list[str]:
    log = await find_run(runs.link, run)
    info, history = await describe_run(log), await History().catch_up(log)
    return [
        f"Run {run}: {info.status}" + (f" ({info.reason})" if info.reason else ""),
        f"Topic: {to_width(info.topic, 200)}",
        f"Requested {info.requested.astimezone():%Y-%m-%d %H:%M:%S}",
        "",
        *_events(history),
        *_steps(history),
    ]


def _events(history: History) -> Iterator[str]:
    began = history.events[0].at
    for event in history.events:
        line = account(event)
        if isinstance(event, FindingsExtracted):
            fetched = history.get(ContentFetched, event.round, event.page)
            found = counted(len(event.extraction.findings), "finding")
            line = f"{fetched.page.hit.url if fetched else event.page}: {event.problem or found}"
        elif isinstance(event, ContentFetched):
            line = line or event.page.hit.url
        elif isinstance(event, QueriesPlanned):
            # As they were sent, which may be with fewer words than were planned.
            results = history.get(ResultsFound, event.round, event.source)
            queries = results.results if results else event.queries
            line = f"{event.source}: {'; '.join(query.text for query in queries)}"
        elif isinstance(event, CallFinished) and event.failure:
            line = f"{event.step.partition('_')[0]} (attempt {event.attempt}): {event.reason}"
        if line or type(event) in PUBLIC_EVENTS:
            seconds = (event.at - began).total_seconds()
            yield f"{seconds:8.2f} s  {event.name:19} {to_width(line, 200)}".rstrip()


def _steps(history: History) -> Iterator[str]:
    steps: defaultdict[str, list[CallStarted]] = defaultdict(list)
    for call in sorted(history.all(CallStarted), key=lambda call: call.at):
        label = call.step.partition("_")[0]
        name = label if label.startswith("search-") else label.partition("-")[0]
        steps[f"{name} (round {call.round})" if call.round else name].append(call)
    if steps:
        yield f"\n{'Step':32} {'Calls':>5} {'Seconds':>8}  Cost"
    for name, calls in steps.items():
        ends = [(history.get(CallFinished, call.round, call.part) or call).at for call in calls]
        usage = sum(map(history.cost_of, calls), Usage())
        cost = spending(usage) if usage.model_calls else ""
        seconds = (max(ends) - calls[0].at).total_seconds()
        yield f"{name:32} {len(calls):5} {seconds:8.2f}  {cost}".rstrip()
    if history.usage.model_calls:
        yield f"{'All models':32} {history.usage.model_calls:5} {'':8}  {spending(history.usage)}"
