"""Adding, listing and removing watches from the command line."""

from collections.abc import Mapping, Sequence

from briefwire.cli.connected import with_runs
from briefwire.cli.destinations import announce
from briefwire.cli.running import list_left_out
from briefwire.cli.terminal import say, show, to_width
from briefwire.cli.watched_paths import WatchedPaths
from briefwire.documents.collecting import collect, roots_of
from briefwire.errors import UsageError
from briefwire.runs.control import Runs
from briefwire.schemas.watches import Watch
from briefwire.settings import load
from briefwire.watches import managing
from briefwire.watches.refreshing import has_scheduler
from briefwire.watches.store import UnknownWatch, Watches
from briefwire.watches.views import WatchInfo, describe_watch
from briefwire.web.webhooks import WebhookSettings

NO_SCHEDULER = (
    "No scheduler is running. Nothing fires until `briefwire serve` or `briefwire worker "
    "scheduler` runs, or a cron of your own calls `briefwire refresh`."
)


def add(fields: Mapping[str, object], paths: Sequence[str]) -> None:
    order = managing.Order.of(fields)
    unsigned = bool(order.notify) and not load(WebhookSettings).secret
    roots = [root for path in paths for root in roots_of(path)]
    collection = collect(roots) if roots else None

    async def work(runs: Runs) -> None:
        announce(runs.settings, order.request.sources)
        watch, is_new = await managing.add(runs, order, collection)
        if roots:
            WatchedPaths(runs.settings, watch.id).remember(roots)
        show(watch.id)
        info = describe_watch(watch)
        say(f"{'Watching' if is_new else 'Already watching'}. {_schedule(info)}")
        list_left_out(collection)
        if not watch.history:
            say(f"Changes count from its first run: `briefwire refresh {watch.id}` makes it now.")
        if not await has_scheduler(runs.link):
            say(NO_SCHEDULER)
        if unsigned:
            say("Notifications are signed only where BRIEFWIRE_WEBHOOK_SECRET is set.")

    with_runs(work)


def show_all() -> None:
    async def work(runs: Runs) -> None:
        watches = [describe_watch(watch, 1) for watch in await Watches(runs.link).all()]
        for info in watches:
            last = info.history[0].summary if info.history else "not run yet"
            show(
                f"{info.id}  {info.cron} {info.timezone}  next: {info.next_in_words}  "
                f"last: {last}  {to_width(info.request.topic, 70)}"
            )
        if not watches:
            say("There are no watches yet.")
        elif not await has_scheduler(runs.link):
            say(NO_SCHEDULER)

    with_runs(work)


def show_history(name: str) -> None:
    info = describe_watch(with_runs(lambda runs: find(runs, name)))
    show(f"{info.id}  {to_width(info.request.topic, 200)}\n{_schedule(info)}")
    show(f"Atom feed, under the address of `briefwire serve`: {info.feed}")
    for refresh in info.history:
        why = f"  ({refresh.reason})" if refresh.reason else ""
        stale = "" if refresh.documents_rechecked else "  (documents not rechecked)"
        show(f"{refresh.run}  {info.on_its_clock(refresh.started)}  {refresh.summary}{why}{stale}")
        for note in refresh.notifications:
            show(f"  to {note.host}: {note.state}{f' ({note.problem})' if note.problem else ''}")


def remove(name: str) -> None:
    async def work(runs: Runs) -> None:
        # By its id, even a watch that this release cannot read can be removed.
        id = name if await Watches(runs.link).has(name) else (await find(runs, name)).id
        await managing.remove(runs.link, id)
        WatchedPaths(runs.settings, id).forget()
        say(f"Removed watch {id}. Its runs stay.")

    with_runs(work)


async def find(runs: Runs, name: str) -> Watch:
    if await (watches := Watches(runs.link)).has(name):
        return await watches.get(name)
    topic = name.casefold().split()
    found = [one for one in await watches.all() if one.request.topic.casefold().split() == topic]
    if not found:
        raise UnknownWatch(name)
    if len(found) > 1:
        raise UsageError(
            f"several watches have that topic; name {' or '.join(w.id for w in found)}"
        )
    return found[0]


def _schedule(info: WatchInfo) -> str:
    return f"{info.schedule}. Next: {info.next_in_words}."
