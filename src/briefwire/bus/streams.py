"""Every stream and KV bucket that Briefwire keeps."""

import asyncio
import re
from functools import partial

from nats.js import api
from nats.js.errors import NotFoundError

from briefwire.bus.link import MAX_PAYLOAD, Link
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

RESEARCH_INTAKE = "research.requested"
REFRESH_INTAKE = "refresh.requested"

UPLOAD_DAYS = 7
PACE_SECONDS = 600

OLDEST_SERVER = (2, 9, 10)
# Older clusters let several racing writers win.
OLDEST_CLUSTER = (2, 10, 27)


def prefix(stream: str) -> str:
    """The first token of a side stream's subjects; never under `briefwire.>`."""
    return stream.lower().replace("_", "-")


def version_of(text: str) -> tuple[int, ...]:
    match = re.search(r"(\d+)\.(\d+)\.(\d+)", text)
    return tuple(map(int, match.groups())) if match else ()


async def ensure_streams(link: Link, replicas: int) -> None:
    """Create what is missing. What exists is left as the operator has tuned it."""
    _check_server(link, replicas)

    def stream(name: str, subjects: list[str], **options: object) -> api.StreamConfig:
        config = api.StreamConfig(name=name, subjects=subjects, num_replicas=replicas)
        return config.evolve(discard=api.DiscardPolicy.NEW, **options)

    def side(name: str, **options: object) -> api.StreamConfig:
        return stream(name, [f"{prefix(name)}.>"], **options)

    streams = [
        stream(EVENTS, ["briefwire.>"]),
        stream(INTAKE, [RESEARCH_INTAKE, REFRESH_INTAKE], retention=api.RetentionPolicy.WORK_QUEUE),
        side(CONTENT),
        side(UPLOADS, max_age=UPLOAD_DAYS * 86_400),
        side(PACE, max_age=PACE_SECONDS),
    ]
    buckets = [api.KeyValueConfig(name, replicas=replicas) for name in (RUNS, TOPICS, WATCHES)]
    buckets.append(api.KeyValueConfig(WORKERS, replicas=replicas, ttl=600))
    ensure = partial(_ensure, link)
    await asyncio.gather(*map(ensure, streams), *map(ensure, buckets))


async def _ensure(link: Link, config: api.StreamConfig | api.KeyValueConfig) -> None:
    async def create() -> None:
        name = config.name if isinstance(config, api.StreamConfig) else f"KV_{config.bucket}"
        try:
            await link.jetstream.stream_info(str(name))
        except NotFoundError:
            if isinstance(config, api.StreamConfig):
                await link.jetstream.add_stream(config)
            else:
                await link.jetstream.create_key_value(config)

    await link.patiently(create)


def _check_server(link: Link, replicas: int) -> None:
    info = link.server_info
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
