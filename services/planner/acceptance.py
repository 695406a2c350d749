"""Fixes the terms of a run: its date, limits, budget, models and sources."""

from collections.abc import Sequence
from datetime import date

from briefwire.bus.presence import Sign
from briefwire.errors import UsageError
from briefwire.models.access import Providers
from briefwire.models.catalogue import describe_model
from briefwire.schemas.briefing import Gap
from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.pages import SourceProfile
from briefwire.schemas.request import MAX_ROUNDS, Depth, ResearchRequest
from briefwire.schemas.terms import Limits
from briefwire.settings import Settings
from briefwire.source_names import DOCUMENTS
from briefwire.steps.playbooks import discovery_for
from briefwire.steps.policy import budget_for, check_request

# Rounds, pages a round, and tokens a page.
DEPTHS: dict[Depth, tuple[int, int, int]] = {
    "quick": (1, 12, 1000),
    "standard": (3, 12, 2500),
    "deep": (5, 20, 8000),
}


async def accept(
    request: ResearchRequest, settings: Settings, providers: Providers, searchers: Sequence[Sign]
) -> ResearchAccepted:
    """Raises `UsageError` for a request that must be rejected."""
    check_request(request, settings, [sign.source.name for sign in searchers if sign.source])
    models = {tier: await describe_model(provider.endpoint) for tier, provider in providers.items()}
    budget = budget_for(request, settings)
    for spec in models.values():
        if budget.usd is not None and spec.price is None:
            raise UsageError(
                f"budget_usd: the price of {spec.name} is unknown; set BRIEFWIRE_MODEL_PRICE to "
                "the dollars for a million prompt and reply tokens, such as 0.5,2"
            )
    discovers = discovery_for(request) is not None
    if discovers and not models and request.playbook and request.playbook.subjects:
        name = request.playbook.subjects.input
        raise UsageError(f"inputs: no model is set that could find the {name}, so list them")
    rounds, pages, tokens = DEPTHS[request.depth]
    sources, unavailable = _sources(request, settings, searchers)
    return ResearchAccepted(
        # The address may be a secret, and this event is public.
        request=request.model_copy(update={"callback_url": None}),
        today=date.today(),
        limits=Limits(
            rounds=min((request.rounds or rounds) + discovers, MAX_ROUNDS),
            pages_per_round=request.max_sources or pages,
            tokens_per_page=settings.tokens_per_page or tokens,
            seconds=request.timeout or settings.run_timeout,
        ),
        budget=budget,
        models=models,
        sources=sources,
        unavailable=unavailable,
    )


def _sources(
    request: ResearchRequest, settings: Settings, searchers: Sequence[Sign]
) -> tuple[tuple[SourceProfile, ...], tuple[Gap, ...]]:
    """A source that the request or the operator names is planned even with no searcher in sight."""
    ready = {s.source.name: s.source for s in searchers if s.source and not s.problem}
    unready = {s.source.name: s for s in searchers if s.source and s.source.name not in ready}
    offered = [name for name in settings.sources or ready if name not in unready]
    names = {*(request.sources or offered)} - {DOCUMENTS}
    allowed = settings.sources or unready
    if request.documents:
        names.add(DOCUMENTS)
    gaps = [
        Gap(
            subject=name,
            reason=sign.problem,
            kind="failed" if sign.configured else "not_configured",
        )
        for name, sign in sorted(unready.items())
        if name in names or (sign.configured and not request.sources and name in allowed)
    ]
    if not names:
        gaps.append(Gap(subject="searchers", reason="no searcher was running", kind="failed"))
    planned = sorted(names - unready.keys())
    return tuple(ready.get(name) or SourceProfile(name=name) for name in planned), tuple(gaps)
