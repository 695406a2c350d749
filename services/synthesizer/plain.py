"""Extracting and deciding without a model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from briefwire.schemas.findings import Certainty, Extraction, Finding
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import Plan
from briefwire.services.synthesizer.ranking import RankedPage
from briefwire.services.synthesizer.sentences import standing_alone
from briefwire.text.matching import Wanted

_MAX_FINDINGS = 48
_ON_TOPIC = 0.4
_WEAKEST_SENTENCE = 0.2
_CERTAIN = 0.75
_LIKELY = 0.5


class _Candidate(NamedTuple):
    question: str
    wanted: Wanted
    page_match: float
    position: int
    score: float


def plain_extraction(page: Page, plan: Plan, topic: str) -> Extraction:
    """The page's best quotes by ranking alone, best first. A page that is off topic gives none."""
    ranked = RankedPage(page, plan.language)
    asked = {q.id: Wanted.of(q.text, q.terms, plan.language) for q in plan.questions}
    candidates = list(_candidates(ranked, asked))
    if not candidates:
        candidates = list(_candidates(ranked, {"": Wanted.of(topic, (), plan.language)}))
    # Where two sub-questions match alike, the sentence goes to the one that asks for more.
    candidates.sort(key=lambda c: (-round(c.score * c.page_match**2, 1), -len(c.wanted.own)))
    findings: list[Finding] = []
    taken: set[int] = set()
    for candidate in candidates:
        if candidate.position not in taken and len(findings) < _MAX_FINDINGS:
            positions = standing_alone(ranked.sentences, candidate.position)
            taken.update(positions)
            findings.append(_finding(ranked, candidate, positions))
    return Extraction(findings=tuple(findings))


def open_questions(plan: Plan, extractions: Sequence[Extraction]) -> dict[str, str]:
    """By id, why each sub-question that is not yet covered is not.

    One certain finding covers a sub-question, and so do likely ones on two pages.
    """
    reasons = {question.id: _why_open(question.id, extractions) for question in plan.questions}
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
    return "No page that was read bears on it."


def _candidates(ranked: RankedPage, asked: dict[str, Wanted]) -> Iterator[_Candidate]:
    for question, wanted in asked.items():
        if (page_match := ranked.match(wanted)) < _ON_TOPIC:
            continue
        needed = _distinctive(wanted, list(asked.values()))
        for position, score in ranked.scores(wanted).items():
            score *= ranked.sentences[position].quotability
            if score >= _WEAKEST_SENTENCE and not needed.isdisjoint(ranked.terms_around(position)):
                yield _Candidate(question, wanted, page_match, position, score)


def _distinctive(wanted: Wanted, plan: list[Wanted]) -> frozenset[str]:
    """Under "Acme: prices" beside "Acme: security", naming Acme is not enough."""
    everywhere = wanted.telling.intersection(*(other.telling for other in plan))
    return wanted.telling - everywhere or wanted.telling or frozenset(wanted.own)


def _finding(ranked: RankedPage, candidate: _Candidate, positions: range) -> Finding:
    share = candidate.wanted.share_in(ranked.terms_around(candidate.position))
    return Finding(
        question=candidate.question,
        start=ranked.sentences[positions[0]].span.start,
        end=ranked.sentences[positions[-1]].span.end,
        certainty=_certainty(share),
        score=round(candidate.score, 3),
        page_match=round(candidate.page_match, 3),
    )


def _certainty(share: float) -> Certainty:
    return "high" if share >= _CERTAIN else "medium" if share >= _LIKELY else "low"
