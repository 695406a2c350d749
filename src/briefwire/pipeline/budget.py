"""How a run's budget is handed out. Each step gets an allowance, and passes on what is left."""

from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.limits import Budget

PLANNING_SHARE = 0.5
WRITING_SHARE = 0.4
RERANKING_SHARE = 0.08
READING_SHARE = 0.9
"""Of what a round has; the rest is for deciding on it."""
LEAST_PAGE_TOKENS = 2600
"""Below this, instructions and reply leave no room for the page."""
LEAST_WRITING_TOKENS = 10_000
"""A small budget goes to writing first: code can plan and read, but only a model can write."""


def for_planning(run: ResearchAccepted) -> Budget:
    return for_research(run, run.budget) * PLANNING_SHARE


def for_research(run: ResearchAccepted, left: Budget) -> Budget:
    """All that is left but the reserve for writing."""
    tokens = run.budget.tokens_at(run.models["large"].price if run.models else None)
    share = max(WRITING_SHARE, LEAST_WRITING_TOKENS / max(tokens, LEAST_WRITING_TOKENS))
    return left - run.budget * share


def for_reranking(run: ResearchAccepted, left: Budget) -> Budget:
    return for_research(run, left) * RERANKING_SHARE


def pages_affordable(run: ResearchAccepted, left: Budget) -> int:
    if not run.models:
        return 0
    reading = for_research(run, left) * READING_SHARE
    return reading.tokens_at(run.models["large"].price) // LEAST_PAGE_TOKENS


def for_pages(run: ResearchAccepted, left: Budget, count: int) -> list[Budget]:
    """Equal shares for as many of the best pages as can be paid for. Code reads the others."""
    paid = min(count, pages_affordable(run, left))
    share = for_research(run, left) * (READING_SHARE / max(paid, 1))
    return [share if place < paid else share * 0 for place in range(count)]
