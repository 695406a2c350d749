"""Adding, listing and removing watches from the command line."""

from collections.abc import Mapping, Sequence

from briefwire.cli.connected import with_client
from briefwire.cli.terminal import one_line, say, show
from briefwire.cli.watched_paths import WatchedPaths
from briefwire.client import Client
from briefwire.documents import collect, roots_of
from briefwire.errors import UsageError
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

    async def work(client: Client) -> None:
        watch, is_new = await managing.add(client, order, collection)
        if roots:
            WatchedPaths(client._settings, watch.id).remember(roots)
        show(watch.id)
        info = describe_watch(watch)
        say(f"{'Watching' if is_new else 'Already watching'}. {_schedule(info)}")
        for skipped in collection.manifest.skipped if collection else ():
            say(f"  Left out {one_line(skipped.name, 70)}: {skipped.reason}")
        if not watch.history:
            say(f"Changes count from its first run: `briefwire refresh {watch.id}` makes it now.")
        if not await has_scheduler(client._link):
            say(NO_SCHEDULER)
        if unsigned:
            say("Notifications are signed only where BRIEFWIRE_WEBHOOK_SECRET is set.")

    with_client(work)


def show_all() -> None:
    async def work(client: Client) -> None:
        watches = [describe_watch(watch, 1) for watch in await Watches(client._link).all()]
        for info in watches:
            last = info.history[0].summary if info.history else "not run yet"
            show(
                f"{info.id}  {info.cron} {info.timezone}  next: {info.next_in_words}  "
                f"last: {last}  {one_line(info.request.topic, 70)}"
            )
        if not watches:
            say("There are no watches yet.")
        elif not await has_scheduler(client._link):
            say(NO_SCHEDULER)

    with_client(work)


def show_history(name: str) -> None:
    info = describe_watch(with_client(lambda client: find(client, name)))
    show(f"{info.id}  {one_line(info.request.topic, 200)}\n{_schedule(info)}")
    show(f"Atom feed, under the address of `briefwire serve`: {info.feed}")
    for refresh in info.history:
        why = f"  ({refresh.reason})" if refresh.reason else ""
        stale = "" if refresh.documents_rechecked else "  (documents not rechecked)"
        show(f"{refresh.run}  {info.on_its_clock(refresh.started)}  {refresh.summary}{why}{stale}")
        for note in refresh.notifications:
            show(f"  to {note.host}: {note.state}{f' ({note.problem})' if note.problem else ''}")


def remove(name: str) -> None:
    async def work(client: Client) -> None:
        # By its id, even a watch that this release cannot read can be removed.
        id = name if await Watches(client._link).has(name) else (await find(client, name)).id
        await managing.remove(client._link, id)
        WatchedPaths(client._settings, id).forget()
        say(f"Removed watch {id}. Its runs stay.")

    with_client(work)


async def find(client: Client, name: str) -> Watch:
    if await (watches := Watches(client._link)).has(name):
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
