"""Sends each sub-question to the sources that suit it, in the form that each needs."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.pages import SourceProfile
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.work import Carried, PlannedQuery, query_key
from briefwire.services.planner.plain import plain_plan
from briefwire.text.terms import keywords

FEW_KEYWORDS = 4


def plan_queries(
    run: ResearchAccepted, plan: Plan, carried: Carried | None
) -> dict[str, tuple[PlannedQuery, ...]]:
    """The first round asks everything. A later one asks only what `carried` leaves open."""
    questions = _open(plan, carried) if carried else [*_own_words(run, plan), *plan.questions]
    carried = carried or Carried()
    sources = [source for source in run.sources if source.name not in carried.sources_off]
    # Only a model says which sources suit a question. A named source is asked in any case.
    routed = any(q.terms or q.sources for q in plan.questions) and any(not s.suits for s in sources)
    planned = {}
    for source in sources:
        suited = [q for q in questions if source.name in q.sources]
        named = source.name in run.request.sources
        asked = suited if source.suits and routed and (suited or not named) else questions
        if queries := _for_source(source, asked, plan.language, carried.queries_used):
            planned[source.name] = queries
    return planned


def _own_words(run: ResearchAccepted, plan: Plan) -> list[SubQuestion]:
    """Searched beside a model's plan, so that a weak one cannot sink the run."""
    if run.request.review:
        return []
    asked = {query for question in plan.questions for query in question.queries}
    return [
        question.model_copy(update={"id": f"own-{question.id}", "queries": question.queries[:1]})
        for question in plain_plan(run.request).questions
        if not asked.issuperset(question.queries[:1])
    ]


def _open(plan: Plan, carried: Carried) -> list[SubQuestion]:
    by_id = {question.id: question for question in plan.questions}
    return [
        by_id[gap.question].model_copy(update={"queries": gap.queries, "keywords": ""})
        for gap in carried.open
        if gap.queries
    ]


def _for_source(
    source: SourceProfile, questions: Sequence[SubQuestion], language: str, used: Iterable[str]
) -> tuple[PlannedQuery, ...]:
    """Every question's first query comes before any second one, so a quota cuts evenly."""
    wordings = [
        [PlannedQuery(question=q.id, text=text) for text in _wordings(source, q, language)]
        for q in questions
    ]
    seen, queries = set(map(query_key, used)), []
    for query in (query for turn in zip_longest(*wordings) for query in turn if query):
        if (key := query_key(query.text)) not in seen:
            seen.add(key)
            queries.append(query)
    return tuple(queries[: source.max_queries])


def _wordings(source: SourceProfile, question: SubQuestion, language: str) -> Sequence[str]:
    queries = question.queries or (question.text,)
    if source.style == "sentence":
        return queries
    return [
        question.keywords or " ".join(keywords(queries[0], language, FEW_KEYWORDS)) or queries[0]
    ]
