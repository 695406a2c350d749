"""Finding, listing and describing the runs that a server holds."""

import contextlib
import re
from datetime import datetime
from typing import Literal

from briefwire.bus import streams
from briefwire.bus.link import Link
from briefwire.bus.log import RunLog
from briefwire.bus.pings import is_gone
from briefwire.bus.subjects import SHARED, Address
from briefwire.errors import Damaged, UnknownRun
from briefwire.schemas.base import Record
from briefwire.schemas.briefing import Status
from briefwire.schemas.events import PlanApproved, ResearchAccepted, ResearchEnded, TopicDecomposed
from briefwire.schemas.internal import ResearchRejected, ResearchRequested

_FIRST_WINDOW = 4096


class RunInfo(Record):
    """Where a run stands."""

    run: str
    topic: str
    status: Literal["queued", "running", "interrupted"] | Status
    requested: datetime
    ended: datetime | None = None
    reason: str = ""
    """Why it was rejected or stopped."""
    rejected: bool = False
    awaits_review: bool = False


async def find_run(link: Link, run: str) -> RunLog:
    logs = _possible_logs(link, run)
    for log in logs:
        if await log.has(ResearchRequested) or await log.has(ResearchRejected):
            return log
    if await find_remains(link, run):
        raise Damaged(f"the store is damaged, and has lost run {run}; see `briefwire doctor`")
    for log in logs:
        if await log.has(ResearchEnded):
            raise UnknownRun(f"there is no run {run}; it was deleted")
    raise UnknownRun(f"there is no run {run[:40]!r}")


async def find_remains(link: Link, run: str) -> RunLog | None:
    """The log of a run that has lost its request, which a deletion would have removed last."""
    for log in _possible_logs(link, run):
        noted = link.ledger.subjects(str(Address(run=run, pool=log.pool)))
        if noted or await log.has(ResearchAccepted):
            return log
    return None


def _possible_logs(link: Link, run: str) -> list[RunLog]:
    pools = (SHARED, run) if re.fullmatch(r"[0-9a-f]{16}", run) else ()
    return [RunLog(link, run, pool) for pool in pools]


async def is_interrupted(log: RunLog) -> bool:
    """Of an unfinished run: whether it is on the private server, with no process to work on it."""
    if not log.link.private or not await is_gone(log.link, log.run):
        return False
    return log.pool != SHARED or await is_gone(log.link, SHARED)


async def last_sequence(link: Link) -> int:
    info = await link.patiently(lambda: link.jetstream.stream_info(streams.EVENTS))
    return info.state.last_seq


async def end_sequence(log: RunLog) -> int | None:
    """The place of the run's end in the stream, once it has one."""
    stored = await log.link.last(streams.EVENTS, log.subject(ResearchEnded))
    return stored.sequence if stored else None


async def describe_run(log: RunLog) -> RunInfo:
    ended, rejected = await log.get(ResearchEnded), await log.get(ResearchRejected)
    requested = await log.get(ResearchRequested)
    if not (first := requested or rejected):
        raise UnknownRun(f"run {log.run} was deleted")
    info = RunInfo(
        run=log.run,
        topic=first.request.topic if isinstance(first, ResearchRequested) else first.excerpt,
        status="queued",
        requested=first.at,
        rejected=rejected is not None,
    )
    if ended:
        update = {"status": ended.status, "ended": ended.at, "reason": ended.reason}
        return info.model_copy(update=update)
    status = "running" if await log.has(ResearchAccepted) else "queued"
    if await is_interrupted(log):
        status = "interrupted"
    reviewed = requested is not None and requested.request.review
    waiting = reviewed and await log.has(TopicDecomposed) and not await log.has(PlanApproved)
    waiting = waiting and not await log.is_over()
    return info.model_copy(update={"status": status, "awaits_review": waiting})


async def list_runs(link: Link, limit: int, before: str | None = None) -> list[RunInfo]:
    """Newest first, starting below the run `before`.

    A stream is only read forwards, so this takes ever larger windows from its end.
    """
    if before:
        end = await (await find_run(link, before)).first_sequence()
    else:
        end = await last_sequence(link) + 1
    logs: list[RunLog] = []
    window = _FIRST_WINDOW
    while end > 1 and len(logs) < limit:
        start = max(1, end - window)
        logs += await _begun_between(link, start, end)
        end, window = start, window * 2
    infos = []
    for log in logs[:limit]:
        with contextlib.suppress(UnknownRun):  # It was deleted a moment ago.
            infos.append(await describe_run(log))
    return infos


async def _begun_between(link: Link, start: int, end: int) -> list[RunLog]:
    begun = {}
    for kind in (ResearchRequested, ResearchRejected):
        async for stored in link.scan(streams.EVENTS, str(Address(kind.name)), start - 1):
            if stored.sequence >= end:
                break
            address = Address.parse(stored.subject)
            log = RunLog(link, address.run, address.pool)
            if kind is ResearchRequested or not await log.has(ResearchRequested):
                begun[stored.sequence] = log
    return [begun[sequence] for sequence in sorted(begun, reverse=True)]
