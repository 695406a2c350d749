"""What works now, and what a key would add, as the workers themselves report it."""

from dataclasses import dataclass

from briefwire.bus import streams
from briefwire.bus.heartbeats import Heartbeats
from briefwire.bus.subjects import SHARED, Address
from briefwire.bus.versions import decode
from briefwire.llm.endpoints import endpoints
from briefwire.pipeline.queue import ADMISSION
from briefwire.schemas.events import ResearchAccepted
from briefwire.services.gateway.context import Context


@dataclass(frozen=True)
class Readiness:
    has_planner: bool
    models: list[str] | None
    """None while it is not known."""
    sources: list[str]
    unready: dict[str, str]
    """By source, what it lacks."""


async def readiness(gateway: Context) -> Readiness:
    heartbeats, allowed = Heartbeats(gateway.bus, SHARED), gateway.settings.sources
    problems = [
        (heartbeat.source.name, heartbeat.problem)
        for heartbeat in await heartbeats.searchers()
        if heartbeat.source and (not allowed or heartbeat.source.name in allowed)
    ]
    ready = sorted({name for name, problem in problems if not problem})
    return Readiness(
        has_planner=await heartbeats.is_live(ADMISSION),
        models=await _models(gateway),
        sources=ready,
        unready={name: problem for name, problem in problems if name not in ready},
    )


async def _models(gateway: Context) -> list[str] | None:
    """A gateway with workers elsewhere holds no model's settings, so it goes by the last run."""
    if not gateway.settings.nats_url:
        return list(
            dict.fromkeys(e.model for e in endpoints(gateway.settings.environment).values())
        )
    subject = str(Address(ResearchAccepted.name, pool=SHARED))
    if not (stored := await gateway.bus.last(streams.EVENTS, subject)):
        return None
    return list(
        dict.fromkeys(m.name for m in decode(ResearchAccepted, stored.data).models.values())
    )
