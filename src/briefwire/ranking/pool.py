"""Finds a page's passages, and chooses from those of all pages what a model is shown."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from briefwire.ranking import weights
from briefwire.ranking.page import RankedPage
from briefwire.ranking.question import Wanted
from briefwire.schemas.findings import Extraction, Passage
from briefwire.schemas.plan import Plan
from briefwire.schemas.work import OpenQuestion
from briefwire.text.tokens import count_tokens

MOST_PASSAGES = 400
"""Of one page, so that they fit in an event."""
_NUMBER_TOKENS = 2
"""What a prompt adds to each sentence."""
_HEADING_TOKENS = 16
"""And to each passage."""

Asked = Mapping[str, Sequence[Wanted]]
"""By sub-question, each way in which it is looked for. The topic as a whole is under ""."""


def asked_by(plan: Plan, topic: str, gaps: Sequence[OpenQuestion] = ()) -> dict[str, list[Wanted]]:
    """The caller's own words are always looked for too, so a weak plan cannot sink the run."""
    language = plan.language
    asked = {
        question.id: [
            Wanted.of(question.text, question.terms, language),
            *(Wanted.of(lookup, (), language) for lookup in question.lookups),
        ]
        for question in plan.questions
    }
    for gap in (gap for gap in gaps if gap.question in asked):
        asked[gap.question] += (Wanted.of(w, (), language) for w in (*gap.lookups, *gap.queries))
    planned = set().union(*(ways[0].own for ways in asked.values()))
    own = Wanted.of(topic, (), language)
    return asked if own.telling <= planned else asked | {"": [own]}


def tokens_of(passages: Iterable[Passage]) -> int:
    return sum(passage.tokens for passage in passages)


def find_passages(ranked: RankedPage, page: str, asked: Asked, tokens: int) -> list[Passage]:
    """The best within `tokens`. Those that match nothing fill what room is left."""
    best = {
        index: (weights.BY_PLACE / (1 + index / 10), next(iter(asked), ""))
        for index in range(len(ranked.passages))
    }
    worth = dict.fromkeys(best, 0.0)
    for question, ways in asked.items():
        match = ranked.match(ways[0]) + weights.LEAST_RELEVANCE
        for wanted in ways:
            for index, score in ranked.passage_scores(wanted).items():
                if score * match**weights.PAGE_POWER > worth[index]:
                    worth[index], best[index] = score * match**weights.PAGE_POWER, (score, question)
    found: list[Passage] = []
    for index in sorted(best, key=lambda index: -worth[index]):
        passage = passage_at(ranked, page, index, *best[index])
        if passage.tokens <= tokens and len(found) < MOST_PASSAGES:
            found.append(passage)
            tokens -= passage.tokens
    return found


def passage_at(ranked: RankedPage, page: str, index: int, score: float, question: str) -> Passage:
    positions = ranked.passages[index]
    start, end = ranked.span(positions)
    tokens = _HEADING_TOKENS + sum(ranked.sentences[at].tokens + _NUMBER_TOKENS for at in positions)
    return Passage(
        page=page, start=start, end=end, tokens=tokens, question=question, score=round(score, 3)
    )


def passage_of(text: str, page: str, start: int, end: int, question: str) -> Passage:
    tokens = _HEADING_TOKENS + _NUMBER_TOKENS + count_tokens(text[start:end])
    return Passage(page=page, start=start, end=end, tokens=tokens, question=question)


def dwelling(ranked: RankedPage, asked: Asked) -> dict[str, float]:
    wanted = {term for ways in asked.values() for way in ways for term in way.weights}
    shares = {term: math.floor(100 * ranked.dwells_on(term)) / 100 for term in sorted(wanted)}
    return {term: share for term, share in shares.items() if share}


def relevance(pages: Mapping[str, Extraction], ways: Sequence[Wanted]) -> dict[str, float]:
    """By page, against the most relevant. A term counts for more the fewer pages dwell on it."""
    wanted = {term: weight for way in reversed(ways) for term, weight in way.weights.items()}
    scores = dict.fromkeys(pages, 0.0)
    for term, weight in wanted.items():
        shares = {id: page.dwells_on.get(term, 0.0) for id, page in pages.items()}
        spread = sum(shares.values())
        rarity = math.log(1 + (len(pages) - spread + 0.5) / (spread + 0.5))
        for id, share in shares.items():
            scores[id] += weight * rarity * share
    titled = {id: _titled(page, ways[0]) if ways else 0 for id, page in pages.items()}
    if most := max(titled.values(), default=0):
        scores = {
            id: s * (1 + weights.TITLED * (titled[id] / most - 1)) for id, s in scores.items()
        }
    best = max(scores.values(), default=0) or 1
    return {id: max(score / best, weights.LEAST_RELEVANCE) for id, score in scores.items()}


def _titled(page: Extraction, wanted: Wanted) -> int:
    """Long reports all have the same words. Their titles tell whose they are, and of which year."""
    title = {term for term, share in page.dwells_on.items() if share == 1}
    return any(name <= title for name in wanted.subjects) * (1 + bool(title & wanted.years))


def pooled(
    passages: Iterable[Passage], pages: Mapping[str, Extraction], asked: Asked
) -> list[Passage]:
    """Best first, in such an order that a cut anywhere leaves each sub-question an equal share."""
    by_question: defaultdict[str, list[Passage]] = defaultdict(list)
    for passage in passages:
        by_question[passage.question].append(passage)
    queues = []
    for question, found in by_question.items():
        relevant = relevance(pages, asked.get(question, ()))
        found.sort(key=lambda one: -one.score * relevant[one.page] ** weights.PAGE_POWER)
        spent, queue = 0.0, []
        for passage in found:
            queue.append((spent, passage))
            spent += passage.tokens * (1 if question else weights.OWN_WORDS)
        queues.append(queue)
    return [passage for _, passage in heapq.merge(*queues, key=lambda entry: entry[0])]


def fitting(passages: Iterable[Passage], tokens: int, per_page: int) -> list[Passage]:
    """The first that fit, and none twice. One that is too large makes way for smaller ones."""
    chosen: dict[tuple[str, int], Passage] = {}
    spent: Counter[str] = Counter()
    for passage in passages:
        room = min(tokens, per_page - spent[passage.page])
        if passage.place not in chosen and passage.tokens <= room:
            chosen[passage.place] = passage
            tokens -= passage.tokens
            spent[passage.page] += passage.tokens
    return list(chosen.values())
