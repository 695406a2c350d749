"""What a refresh reads: the pages that it knows, and the hits that are news to it."""

from collections.abc import Sequence

from briefwire.schemas.memory import Memory
from briefwire.schemas.plan import Plan
from briefwire.schemas.work import Assignment
from briefwire.steps.memory import hit_key


def to_recheck(memory: Memory, found: Sequence[Assignment]) -> list[Assignment]:
    """Every known page. One that was found again has its latest hit, with today's engagement."""
    latest = {(page.id, page.via): page for page in found}
    return [
        latest.get((known.page.id, known.page.via), known.page).model_copy(
            update={"known": known.snapshot, "weight": 1.0}
        )
        for known in memory.pages
    ]


def only_news(memory: Memory, found: Sequence[Assignment], plan: Plan) -> list[Assignment]:
    """What was passed over gets another chance only when the research is done again."""
    old = {*memory.barren, *memory.passed_over} if memory.stands_for(plan) else ()
    known = {known.page.id for known in memory.pages}
    return [page for page in found if page.id not in known and hit_key(page.hit) not in old]
