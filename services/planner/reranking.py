from collections.abc import Sequence

from briefwire.models.asking import Asker
from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.plan import Plan
from briefwire.schemas.work import Assignment
from briefwire.services.planner.prompts import ReadingOrder, rerank_prompt
from briefwire.services.planner.selection import blend
from briefwire.text.tokens import count_tokens


async def rerank(
    run: ResearchAccepted, plan: Plan, ranked: Sequence[Assignment], wanted: int, asker: Asker
) -> list[Assignment]:
    """Let a model reorder the shortlist, where there is a choice and the call is cheap enough."""
    request = run.request
    if not run.models or request.depth == "quick" or request.playbook or len(ranked) <= wanted:
        return list(ranked)
    if wanted < run.limits.pages_per_round:
        # A few aimed queries rank well enough, and the call would be one more in series.
        return list(ranked)
    shortlist, rest = ranked[: 2 * wanted], ranked[2 * wanted :]
    prompt, max_tokens = rerank_prompt(run, plan, shortlist, wanted), 50 + 5 * len(shortlist)
    size = count_tokens(prompt.instructions + prompt.material) + max_tokens
    if size > 0.75 * min(asker.window("small"), asker.affordable("small")):
        return list(ranked)
    order = await asker.ask("rerank", "small", prompt, ReadingOrder, max_tokens=max_tokens)
    return [*blend(shortlist, order.best), *rest]
