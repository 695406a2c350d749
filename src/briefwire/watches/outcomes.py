"""What a finished run means for its watch: news, or none."""

from collections import Counter
from typing import Any

from briefwire.bus.blobs import MissingContent
from briefwire.bus.log import RunLog
from briefwire.export.bibliography import title_of
from briefwire.export.links import web_link
from briefwire.schemas.briefing import CHANGE_KINDS, Briefing, Change
from briefwire.schemas.events import ReportPublished, ResearchEnded
from briefwire.schemas.watches import Highlights, Notification, Refresh, Watch
from briefwire.text.characters import one_line
from briefwire.text.shorten import shorten, start_of

MOST_HIGHLIGHTS = 5
QUOTE_CHARACTERS = 300
_LEAD_IN = 100
_LINK_CHARACTERS = 500


async def judge(watch: Watch, refresh: Refresh, log: RunLog, ended: ResearchEnded) -> Refresh:
    found = await _findings(watch, log, ended)
    reason = shorten(found.get("reason", ended.reason), QUOTE_CHARACTERS)
    refresh = refresh.model_copy(update={**found, "ended": ended.at, "reason": reason})
    targets = range(len(watch.notify)) if refresh.is_news else ()
    owed = tuple(Notification(target=target, due=ended.at) for target in targets)
    return refresh.model_copy(update={"notifications": owed})


async def highlights_of(refresh: Refresh, log: RunLog) -> tuple[Change, ...]:
    """None remain of a run that was deleted."""
    try:
        return (await log.load(Highlights, refresh.highlights)).changes if refresh.changes else ()
    except MissingContent:
        return ()


async def _findings(watch: Watch, log: RunLog, ended: ResearchEnded) -> dict[str, Any]:
    if ended.status in ("failed", "cancelled"):
        return {"outcome": ended.status}
    if not (briefing := await _briefing(log)):
        return {"outcome": "cancelled", "reason": "its run was deleted"}
    from_nothing = next((one.found_nothing for one in watch.history if one.succeeded), False)
    found = {"found_nothing": not briefing.evidence}
    if changes := briefing.changes or (_all_new(briefing) if from_nothing else ()):
        ordered = sorted(changes, key=lambda change: CHANGE_KINDS.index(change.kind))
        shown = tuple(_shortened(change, briefing) for change in ordered[:MOST_HIGHLIGHTS])
        return {
            **found,
            "outcome": "changed",
            "changes": dict(Counter(change.kind for change in ordered)),
            "highlights": await log.store(Highlights(changes=shown)),
        }
    if reason := _blindness(briefing):
        return {"outcome": "failed", "reason": reason}
    return {**found, "outcome": "unchanged" if briefing.changed_since or from_nothing else "first"}


async def _briefing(log: RunLog) -> Briefing | None:
    try:
        published = await log.get(ReportPublished)
        return await log.load(Briefing, published.briefing) if published else None
    except MissingContent:
        return None


def _blindness(briefing: Briefing) -> str:
    """Silence must mean that nothing changed, and not that the watch could see nothing."""
    searches = briefing.process.searches
    if searches and not any(one.outcome in ("found", "nothing") for one in searches):
        return f"every search failed ({searches[0].source}: {searches[0].reason})"
    stale = {gap.subject for gap in briefing.gaps if gap.kind == "not_rechecked"}
    if briefing.sources and all(source.title in stale for source in briefing.sources):
        return "none of the sources that it cites could be rechecked"
    faults = [gap for gap in briefing.gaps if gap.kind not in ("open", "nothing")]
    if briefing.status == "no_evidence" and faults and not briefing.process.pages_read:
        return f"nothing could be read ({faults[0].subject}: {faults[0].reason})"
    return ""


def _all_new(briefing: Briefing) -> tuple[Change, ...]:
    """The first evidence after runs that found none has no briefing to differ from."""
    evidence = () if briefing.changed_since else briefing.evidence
    return tuple(Change(kind="new", source=e.source, before=None, after=e.quote) for e in evidence)


def _shortened(change: Change, briefing: Briefing) -> Change:
    known = next((source for source in briefing.sources if source.id == change.source), change)
    url = change.url or known.url
    link = web_link(url)
    before, after = _around_the_difference(change.before, change.after)
    return change.model_copy(
        update={
            "title": title_of(change.title or known.title, url) or change.source,
            "url": link if len(link) <= _LINK_CHARACTERS else "",
            "before": before,
            "after": after,
        }
    )


def _around_the_difference(before: str | None, after: str | None) -> list[str | None]:
    """Two long quotes that were cut before they part would read the same."""
    old, new = one_line(before or ""), one_line(after or "")
    pairs = enumerate(zip(old, new, strict=False))
    parting = next((at for at, (a, b) in pairs if a != b), min(len(old), len(new)))
    if max(len(old), len(new)) > QUOTE_CHARACTERS and parting > _LEAD_IN:
        start = old.find(" ", parting - _LEAD_IN, parting) + 1 or parting - _LEAD_IN
        old, new = "…" + old[start:], "…" + new[start:]
    return [start_of(quote, QUOTE_CHARACTERS) or None for quote in (old, new)]
