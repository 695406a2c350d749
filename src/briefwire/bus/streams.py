"""Every stream and KV bucket that Briefwire keeps."""

import asyncio
import re
from functools import partial

from nats.js import api
from nats.js.errors import NotFoundError

from briefwire.bus.connection import MAX_PAYLOAD, Connection
from briefwire.errors import Unavailable

EVENTS = "BRIEFWIRE"
INTAKE = "BRIEFWIRE_INTAKE"
CONTENT = "BRIEFWIRE_CONTENT"
UPLOADS = "BRIEFWIRE_UPLOADS"
PACE = "BRIEFWIRE_PACE"

RUNS = "briefwire-runs"
WORKERS = "briefwire-workers"
TOPICS = "briefwire-topics"
WATCHES = "briefwire-watches"
SESSIONS = "briefwire-sessions"
LASTING_BUCKETS = (RUNS, TOPICS, WATCHES)

_HELD_IN = {
    RUNS: "the run's queries and its rounds' summaries",
    WATCHES: "the watch's request and the addresses that it notified",
}

RESEARCH_INTAKE = "research.requested"
REFRESH_INTAKE = "refresh.requested"

UPLOAD_DAYS = 7
PACE_SECONDS = 600
SESSION_SECONDS = 30 * 86_400
REVISIONS = 64
"""Room for a key's old values until they are erased. Those that the server drops stay on disk."""

OLDEST_SERVER = (2, 9, 10)
SYNCING_SERVER = (2, 10)
"""The first that can sync each write."""
# Older clusters let several racing writers win.
OLDEST_CLUSTER = (2, 10, 27)


def prefix(stream: str) -> str:
    """The first token of a side stream's subjects; never under `briefwire.>`."""
    return stream.lower().replace("_", "-")


def of_bucket(bucket: str) -> str:
    return f"KV_{bucket}"


def holding(subject: str) -> str:
    """The stream of an event or a key."""
    first, second, _ = subject.split(".", 2)
    return of_bucket(second) if first == "$KV" else EVENTS


def version_of(text: str) -> tuple[int, ...]:
    match = re.search(r"(\d+)\.(\d+)\.(\d+)", text)
    return tuple(map(int, match.groups())) if match else ()


async def ensure_streams(bus: Connection, replicas: int) -> None:
    """Create what is missing. What exists is left as the operator has tuned it."""
    _check_server(bus, replicas)

    def stream(name: str, subjects: list[str], **options: object) -> api.StreamConfig:
        config = api.StreamConfig(name=name, subjects=subjects, num_replicas=replicas)
        return config.evolve(discard=api.DiscardPolicy.NEW, **options)

    def side(name: str, **options: object) -> api.StreamConfig:
        return stream(name, [f"{prefix(name)}.>"], **options)

    def bucket(name: str, revisions: int = 1, **options: object) -> api.StreamConfig:
        # The client's own buckets refuse to delete a message, and so to erase it.
        return stream(of_bucket(name), [f"$KV.{name}.>"], max_msgs_per_subject=revisions, **options)

    streams = [
        stream(EVENTS, ["briefwire.>"]),
        stream(INTAKE, [RESEARCH_INTAKE, REFRESH_INTAKE], retention=api.RetentionPolicy.WORK_QUEUE),
        side(CONTENT),
        side(UPLOADS),
        side(PACE, max_age=PACE_SECONDS),
        *(bucket(name, REVISIONS) for name in LASTING_BUCKETS),
        bucket(WORKERS, max_age=600),
        bucket(SESSIONS, max_age=SESSION_SECONDS),
    ]
    for config in await asyncio.gather(*(bus.patiently(partial(_ensure, bus, s)) for s in streams)):
        _note_erasure(bus, config)


async def _ensure(bus: Connection, wanted: api.StreamConfig) -> api.StreamConfig:
    try:
        config = (await bus.jetstream.stream_info(str(wanted.name))).config
    except NotFoundError:
        return (await bus.jetstream.add_stream(wanted)).config
    if config.name == UPLOADS and config.max_age == UPLOAD_DAYS * 86_400:
        # Format 1 left their expiry to the server, which does not erase them.
        await bus.jetstream.update_stream(config.evolve(max_age=0))
    return config


def _note_erasure(bus: Connection, config: api.StreamConfig) -> None:
    name = str(config.name)
    bus.purge_only.discard(name)
    if config.deny_delete and name.startswith(of_bucket("")):
        bus.purge_only.add(name)
    if config.compression not in (None, api.StoreCompression.NONE):
        bus.compressed.add(name)


def left_on_disk(bus: Connection, bucket: str = "") -> list[str]:
    """What this server keeps of what was deleted, with its records in `bucket`, by cause."""
    until = "until the server rewrites or drops their block files"
    left = []
    if of_bucket(bucket) in bus.purge_only:
        left.append(
            f"The bucket {bucket} was made by an earlier release and cannot erase: "
            f"{_HELD_IN[bucket]} stay on the server's disk {until}. "
            "A backup and restore mends the bucket for later deletions."
        )
    if bus.compressed:
        names = ", ".join(sorted(bus.compressed))
        left.append(f"Compressed streams cannot erase: its messages in {names} stay {until}.")
    if bus.server_info.get("cluster"):
        left.append(
            "Each node of a cluster also logs a stream's latest messages for replication. These, "
            "text included, stay under jetstream/$SYS/_js_ until that log is compacted."
        )
    return left


def _check_server(bus: Connection, replicas: int) -> None:
    info = bus.server_info
    clustered = replicas > 1 or bool(info.get("cluster"))
    oldest = OLDEST_CLUSTER if clustered else OLDEST_SERVER
    if version_of(info["version"]) < oldest:
        kind = "a NATS cluster" if clustered else "nats-server"
        needed = ".".join(map(str, oldest))
        raise Unavailable(f"{kind} must be {needed} or later, and this is {info['version']}")
    if not info.get("jetstream"):
        raise Unavailable("this NATS server has JetStream off; start it with --jetstream")
    if info["max_payload"] <= MAX_PAYLOAD:
        raise Unavailable("this NATS server's max_payload must be at least its default, 1MB")
    if replicas > 1 and not info.get("cluster"):
        raise Unavailable("BRIEFWIRE_NATS_REPLICAS is above 1, and this server is not in a cluster")
