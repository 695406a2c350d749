"""Picks quotes, and tells what is still open, by ranking alone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from briefwire.ranking import weights
from briefwire.ranking.glance import Glance
from briefwire.ranking.page import RankedPage
from briefwire.ranking.question import Wanted
from briefwire.ranking.sentences import standing_alone
from briefwire.schemas.findings import Certainty, Extraction, Finding
from briefwire.schemas.page import Page
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.work import NOTHING_BEARS
from briefwire.text.names import proper_names
from briefwire.text.sentences import clauses
from briefwire.text.terms import keywords, terms

_MAX_FINDINGS = 48
_WHOLE = 0.95
_LONG_QUESTION = 7
"""From this many terms, a lone question may chain facts that no one sentence holds."""

_BEST_QUOTES = 10
_MOST_NAMES = 14
_ONE_WORD = 0.5
"""A name of one word is often only a nationality or a heading."""


class _Candidate(NamedTuple):
    score: float
    fit: float
    page_match: float
    certainty: Certainty
    question: str
    position: int


def ranked_findings(ranked: RankedPage, plan: Plan, topic: str) -> tuple[Finding, ...]:
    """The page's best quotes, best first. A page that is off topic gives none."""
    asked = {q.id: Wanted.of(q.text, q.terms, plan.language) for q in plan.questions}
    whole_topic = {"": Wanted.of(topic, (), plan.language)}
    is_link = _answers_a_clause(ranked, plan)
    candidates = _candidates(ranked, asked, is_link) or _candidates(ranked, whole_topic, is_link)
    findings: list[Finding] = []
    taken: set[int] = set()
    for best in sorted(candidates, key=lambda candidate: -candidate.score * candidate.fit):
        if best.position not in taken and len(findings) < _MAX_FINDINGS:
            positions = standing_alone(ranked.sentences, best.position)
            taken.update(positions)
            findings.append(_finding(ranked, best, positions))
    return tuple(findings)


def has_no_quotes(glance: Glance, plan: Plan, topic: str) -> bool:
    """Whether it is plain, without ranking, that the page is about others than those asked of."""
    asked = [topic, *(question.text for question in plan.questions)]
    return all(glance.is_of_others(Wanted.of(text, (), plan.language)) for text in asked)


def open_questions(plan: Plan, extractions: Sequence[Extraction]) -> dict[str, str]:
    """By id, why each sub-question that is not yet covered is not.

    One certain finding covers a sub-question, and so do likely ones on two pages.
    """
    reasons = {question.id: _why_open(question.id, extractions) for question in plan.questions}
    if len(plan.questions) == 1:
        (question,) = plan.questions
        fits = (finding.fit for extraction in extractions for finding in extraction.findings)
        is_long = len(terms(question.text, plan.language)) >= _LONG_QUESTION
        if is_long and max(fits, default=0) < _WHOLE and not reasons[question.id]:
            reasons[question.id] = "No quote speaks of all that it asks."
    return {id: reason for id, reason in reasons.items() if reason}


def _why_open(question: str, extractions: Sequence[Extraction]) -> str:
    pages = [{f.certainty for f in e.findings if f.question == question} for e in extractions]
    likely = sum("medium" in certainties for certainties in pages)
    if likely > 1 or any("high" in certainties for certainties in pages):
        return ""
    if likely:
        return "Only one page bears on it, and that one does not settle it."
    if any(pages):
        return "The pages that were read only touch on it."
    return NOTHING_BEARS


def _answers_a_clause(ranked: RankedPage, plan: Plan) -> bool:
    """A lone question may chain several facts, and ask only a small part of each page."""
    question, *others = plan.questions
    pieces = [] if others else clauses(question.text)
    return len(pieces) > 1 and any(
        ranked.match(Wanted.of(piece, (), plan.language)) >= weights.ON_A_CLAUSE
        for piece in pieces
        if len(terms(piece, plan.language)) > 2
    )


def _candidates(ranked: RankedPage, asked: dict[str, Wanted], is_link: bool) -> list[_Candidate]:
    """Each sentence under the sub-question that it fits best; of equals, the one that asks more."""
    best: dict[int, _Candidate] = {}
    for question in sorted(asked, key=lambda question: -len(asked[question].own)):
        for candidate in _answers(ranked, question, asked, is_link):
            if candidate.position not in best or candidate.fit > best[candidate.position].fit:
                best[candidate.position] = candidate
    return list(best.values())


def _answers(
    ranked: RankedPage, question: str, asked: dict[str, Wanted], is_link: bool
) -> Iterator[_Candidate]:
    wanted = asked[question]
    is_link = is_link or ranked.is_named_in(wanted)
    if (match := ranked.match(wanted)) < weights.ON_TOPIC and not is_link:
        return
    weakest_fit = weights.WEAKEST_FIT / 2 if is_link else weights.WEAKEST_FIT
    needed, subject = _distinctive(wanted, list(asked.values())), ranked.subject(wanted)
    if len(wanted.own) < _LONG_QUESTION or not is_link:
        # That a page is about Acme does not make each of its sentences an answer on Acme.
        needed = needed - (subject & set(chain(*wanted.subjects))) - wanted.years or needed
    page_match = (1 - weights.BY_SUBJECT) * match + weights.BY_SUBJECT * wanted.share_in(subject)
    for position, score in ranked.scores(wanted).items():
        if score < weights.WEAKEST_SENTENCE:
            continue
        score *= ranked.sentences[position].quotability
        around = ranked.terms_around(position)
        if score < weights.WEAKEST_SENTENCE or needed.isdisjoint(around):
            continue
        if ranked.rests_on_the_title(position, wanted) or not ranked.speaks_of(position, wanted):
            continue
        if (fit := wanted.share_in(around | subject)) >= weakest_fit:
            certainty = _certainty(wanted.share_in(around))
            yield _Candidate(score, fit, page_match, certainty, question, position)


def _distinctive(wanted: Wanted, plan: list[Wanted]) -> frozenset[str]:
    """Under "Acme: prices" beside "Acme: security", naming Acme is not enough."""
    everywhere = wanted.telling.intersection(*(other.telling for other in plan))
    return wanted.telling - everywhere or wanted.telling or frozenset(wanted.own)


def _finding(ranked: RankedPage, candidate: _Candidate, positions: range) -> Finding:
    return Finding(
        question=candidate.question,
        start=ranked.sentences[positions[0]].span.start,
        end=ranked.sentences[positions[-1]].span.end,
        certainty=candidate.certainty,
        score=round(candidate.score, 3),
        fit=round(candidate.fit, 2),
        page_match=round(candidate.page_match, 2),
    )


def _certainty(share: float) -> Certainty:
    return "high" if share >= weights.CERTAIN else "medium" if share >= weights.LIKELY else "low"


def followups(
    question: SubQuestion, read: Sequence[tuple[Page, Extraction]], language: str
) -> list[str]:
    """Follow the names that its best quotes turned up, and ask for what they did not say."""
    quotes = _best_quotes(question, read)
    names = _leads(quotes, set(terms(question.text, language)), language)
    said = set(terms(" ".join(quotes[:3]), language))
    words = keywords(question.text, language, limit=30)
    unanswered = " ".join(word for word in words if said.isdisjoint(terms(word, language)))
    return [
        *(f"{name} {unanswered}" for name in names[:1]),
        *([unanswered] if " " in unanswered else []),
        *names,
        " ".join([question.keywords, *question.terms[:3]]),
        question.text,
    ]


def _best_quotes(question: SubQuestion, read: Sequence[tuple[Page, Extraction]]) -> list[str]:
    found = [(page, f) for page, one in read for f in one.findings if f.question == question.id]
    found.sort(key=lambda pair: -pair[1].fit * pair[1].page_match ** 2)
    return [page.text[finding.start : finding.end] for page, finding in found[:_BEST_QUOTES]]


def _leads(quotes: Sequence[str], asked: set[str], language: str) -> list[str]:
    counts: defaultdict[str, float] = defaultdict(float)
    for place, quote in enumerate(quotes):
        names = [
            n for n in proper_names(quote, language) if not asked.issuperset(terms(n, language))
        ]
        for name in names:
            counts[name] += (1 if " " in name else _ONE_WORD) / (2 + place) / len(names) ** 0.5
    return sorted(counts, key=lambda name: -counts[name])[:_MOST_NAMES]
