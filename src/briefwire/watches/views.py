"""A watch as it is shown to people and programs, which is without its addresses."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from briefwire.schemas.base import Record
from briefwire.schemas.request import ResearchRequest
from briefwire.schemas.watches import Outcome, Refresh, Sending, Watch
from briefwire.watches.messages import outcome_in_words
from briefwire.watches.notifications import host_of
from briefwire.watches.schedule import Schedule


class NotificationInfo(Record):
    host: str
    state: Sending
    attempts: int
    problem: str


class RefreshInfo(Record):
    run: str
    planned: datetime | None
    """The tick that it is for. Null if it was asked for."""
    started: datetime
    ended: datetime | None
    outcome: Outcome
    summary: str
    reason: str
    changes: dict[str, int]
    documents_rechecked: bool
    notifications: tuple[NotificationInfo, ...]


class WatchInfo(Record):
    id: str
    request: ResearchRequest
    cron: str
    timezone: str
    schedule: str
    """In words."""
    next_tick: datetime | None
    created: datetime
    notify: tuple[str, ...]
    """Only the hosts."""
    feed: str
    """The path of its Atom feed, which anyone who has it can read."""
    documents: int
    history: tuple[RefreshInfo, ...]
    """Newest first."""

    @property
    def next_in_words(self) -> str:
        if not self.next_tick:
            return "never"
        late = " (due)" if self.next_tick <= datetime.now(UTC) else ""
        return self.on_its_clock(self.next_tick) + late

    def on_its_clock(self, moment: datetime) -> str:
        return f"{moment.astimezone(ZoneInfo(self.timezone)):%a %Y-%m-%d %H:%M %Z}"


def describe_watch(watch: Watch, refreshes: int | None = None) -> WatchInfo:
    hosts = tuple(map(host_of, watch.notify))
    return WatchInfo(
        id=watch.id,
        request=watch.request,
        cron=watch.cron,
        timezone=watch.timezone,
        schedule=f"{Schedule(watch.cron, watch.timezone).in_words()} ({watch.timezone})",
        next_tick=watch.next_tick,
        created=watch.created,
        notify=hosts,
        feed=f"/feeds/{watch.id}/{watch.feed_key}.atom",
        documents=watch.documents.count if watch.documents else 0,
        history=tuple(_describe_refresh(refresh, hosts) for refresh in watch.history[:refreshes]),
    )


def _describe_refresh(refresh: Refresh, hosts: tuple[str, ...]) -> RefreshInfo:
    notifications = tuple(
        NotificationInfo(host=hosts[note.target], **note.model_dump())
        for note in refresh.notifications
    )
    fields = refresh.model_dump(exclude={"notifications"})
    return RefreshInfo(**fields, summary=outcome_in_words(refresh), notifications=notifications)
