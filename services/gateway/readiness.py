"""What works now, and what a key would add, as the workers themselves report it."""

from dataclasses import dataclass

from briefwire.bus.heartbeats import Heartbeats
from briefwire.bus.subjects import SHARED
from briefwire.errors import UsageError
from briefwire.llm.endpoints import endpoints
from briefwire.pipeline.playbooks import discovery_for
from briefwire.pipeline.policy import budget_for
from briefwire.pipeline.queue import ADMISSION
from briefwire.schemas.request import ResearchRequest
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


async def check_models(gateway: Context, request: ResearchRequest) -> None:
    """Refuses at once what the planner would reject, while the caller can still mend it."""
    if (models := await Heartbeats(gateway.bus, SHARED).models()) is None:
        return
    unpriced = [model.name for model in models if model.price is None]
    if unpriced and budget_for(request, gateway.settings).usd is not None:
        capped = gateway.settings.max_budget_usd is not None
        instead = "Every run here has one" if capped else "Give a budget in tokens instead"
        raise UsageError(
            f"budget_usd: the price of {unpriced[0]} is unknown, so a budget in dollars cannot be "
            f"kept. {instead}. Whoever runs Briefwire can set the price in BRIEFWIRE_MODEL_PRICE."
        )
    subjects = request.playbook and request.playbook.subjects
    if subjects and not models and discovery_for(request):
        raise UsageError(f"{subjects.input}: no model is set that could find them, so list them")


async def _models(gateway: Context) -> list[str] | None:
    """A gateway with workers elsewhere holds no model's settings, so it goes by their word."""
    if not gateway.settings.nats_url:
        names = [endpoint.model for endpoint in endpoints(gateway.settings.environment).values()]
    elif (models := await Heartbeats(gateway.bus, SHARED).models()) is not None:
        names = [model.name for model in models]
    else:
        return None
    return list(dict.fromkeys(names))
