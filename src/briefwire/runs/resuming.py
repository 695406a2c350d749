"""Which run a request belongs to: the same request again takes up its unfinished run."""

import secrets
from datetime import UTC, datetime, timedelta

from briefwire.bus import streams
from briefwire.bus.buckets import Bucket
from briefwire.bus.link import Link
from briefwire.bus.log import RunLog
from briefwire.bus.subjects import SHARED
from briefwire.digests import short_hash
from briefwire.models.endpoints import endpoints
from briefwire.schemas.base import Record
from briefwire.schemas.events import ResearchEnded
from briefwire.schemas.internal import ResearchRequested
from briefwire.schemas.pages import Manifest
from briefwire.schemas.request import ResearchRequest
from briefwire.settings import Settings

RESUMABLE = timedelta(days=streams.UPLOAD_DAYS - 1)


class Latest(Record):
    version: int = 1
    run: str


def fingerprint(request: ResearchRequest, manifest: Manifest | None, settings: Settings) -> str:
    models = [f"{e.model} {e.base_url}" for e in endpoints(settings.lookup).values()]
    documents = manifest.model_dump_json() if manifest else ""
    return short_hash(request.model_dump_json(exclude={"fresh"}), documents, *models, length=32)


async def run_for(link: Link, key: str, *, fresh: bool, local: bool) -> str:
    latest = Bucket(link, streams.TOPICS, "resume")
    new = Latest(run=secrets.token_hex(8))
    run = new.run if fresh else (await latest.once(key, new)).run
    while not await _is_open(RunLog(link, run, run if local else SHARED)):
        # Derived, not drawn, so that two identical commands at once agree on the next run.
        run = short_hash("after", run)
    await latest.put(key, Latest(run=run))
    return run


async def _is_open(log: RunLog) -> bool:
    requested = await log.get(ResearchRequested)
    stale = requested is not None and datetime.now(UTC) - requested.at > RESUMABLE
    return not stale and not await log.has(ResearchEnded)
