"""How a watch's record moves on. Applying a step to its own result changes nothing."""

from briefwire.schemas.watches import Refresh, Watch
from briefwire.watches.timetable import Timetable

KEPT = 30
"""So many of the latest refreshes are kept, and so many of the latest that were news."""


def begun(watch: Watch, refresh: Refresh) -> Watch:
    """Whatever began it, a refresh covers the ticks that were due."""
    if watch.running or watch.refresh_of(refresh.run):
        return watch
    next_tick = watch.next_tick
    if next_tick and next_tick <= refresh.started:
        next_tick = Timetable(watch.cron, watch.timezone).after(refresh.started)
    history = _bounded((refresh, *watch.history))
    return watch.model_copy(update={"history": history, "next_tick": next_tick})


def concluded(watch: Watch, refresh: Refresh) -> Watch:
    if not watch.running or watch.running.run != refresh.run:
        return watch
    if refresh.succeeded:
        # Were every run fresh, none could tell what had changed.
        request = watch.request.model_copy(update={"fresh": False})
        watch = watch.model_copy(update={"request": request})
    return watch.replacing(refresh)


def _bounded(history: tuple[Refresh, ...]) -> tuple[Refresh, ...]:
    """Quiet refreshes never push out the news, which a feed or a retry may still need."""
    news = [one.run for one in history if one.is_news][:KEPT]
    return tuple(one for place, one in enumerate(history) if place < KEPT or one.run in news)
