"""Turns the findings of all rounds into the quotes that a briefing may cite, strongest first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from briefwire.ranking.credibility import rate
from briefwire.ranking.question import Wanted
from briefwire.schemas.findings import Finding
from briefwire.services.reporter.duplicate_pages import find_copies
from briefwire.services.reporter.research import Quote, ReadPage, Research
from briefwire.text.overlap import Said
from briefwire.text.sentences import split_sentences
from briefwire.text.terms import terms

_PAGE_MATCH_POWER = 3
# The best ranked quotes reach about 3, so what a model is sure of comes before them.
_JUDGED = {"high": 4.0, "medium": 2.0, "low": 0.5}
_CREDIBILITY = {"high": 1.0, "medium": 0.9, "low": 0.7}
_ENGAGEMENT = 0.1
_COPY = 0.5

# Each further quote from one page counts for a little less, so that other voices are heard.
_SAME_PAGE = 0.97


class Strengths:
    def __init__(self, research: Research, copies: dict[str, str]) -> None:
        plan = research.plan
        self._language = plan.language
        self._wanted = {q.id: Wanted.of(q.text, q.terms, plan.language) for q in plan.questions}
        self._standing = {page.id: _standing(page, page.id in copies) for page in research.pages}

    def of(self, page: ReadPage, finding: Finding) -> float:
        return self._relevance(page, finding) * self._standing[page.id]

    def _relevance(self, page: ReadPage, finding: Finding) -> float:
        if not page.extraction.by_model:
            return finding.score * finding.fit * finding.page_match**_PAGE_MATCH_POWER
        # A model also finds paraphrases, so matching words only order what it is equally sure of.
        quote = set(terms(page.page.text[finding.start : finding.end], self._language))
        wanted = self._wanted.get(finding.question)
        return _JUDGED[finding.certainty] * (1 + (wanted.share_in(quote) if wanted else 0) / 2)


def _standing(page: ReadPage, is_copy: bool) -> float:
    attention = page.hit.engagement.level if page.hit.engagement else 0.0
    standing = _CREDIBILITY[rate(page.hit.url).level] * (1 + _ENGAGEMENT * attention)
    return standing * _COPY if is_copy else standing


class Origin(NamedTuple):
    """A page on which a quote's words were found, and for which sub-question."""

    page: ReadPage
    question: str


@dataclass(frozen=True, kw_only=True)
class Gathered:
    quotes: tuple[Quote, ...] = ()
    """By sub-question, in the plan's order; within each, the best first."""
    origins: dict[str, tuple[Origin, ...]] = field(default_factory=dict)
    """By quote id, one for each finding that was merged into it, its own included."""
    copies: dict[str, str] = field(default_factory=dict)
    """By the id of a page that is a copy, the id of its original."""

    @property
    def repeated(self) -> int:
        """How many findings were merged into another."""
        return sum(map(len, self.origins.values())) - len(self.quotes)


@dataclass
class _Candidate:
    page: ReadPage
    finding: Finding
    strength: float
    origins: list[Origin]


def gather(research: Research) -> Gathered:
    """Every finding becomes a quote, or is merged into the one that it overlaps or repeats."""
    copies = find_copies(research.pages)
    strengths = Strengths(research, copies)
    quotes = [quote for page in research.pages for quote in _quotes(page, strengths)]
    kept = _without_repeats(sorted(quotes, key=lambda quote: -quote.strength))
    order = {question.id: n for n, question in enumerate(research.plan.questions)}
    kept.sort(key=lambda quote: order.get(quote.finding.question, len(order)))
    by_id = {f"e{n}": quote for n, quote in enumerate(kept, 1)}
    return Gathered(
        quotes=tuple(Quote(id, quote.page, quote.finding) for id, quote in by_id.items()),
        origins={id: tuple(quote.origins) for id, quote in by_id.items()},
        copies=copies,
    )


def sentences_in(quote: str) -> list[str]:
    return [quote[start:end] for start, end in split_sentences(quote)]


def _quotes(page: ReadPage, strengths: Strengths) -> list[_Candidate]:
    """One for each run of overlapping findings. It answers what the strongest of them answers."""
    quotes = []
    for run in _overlapping(page):
        best = max(run, key=lambda finding: strengths.of(page, finding))
        whole = best.model_copy(update={"start": run[0].start, "end": max(f.end for f in run)})
        origins = [Origin(page, finding.question) for finding in run]
        quotes.append(_Candidate(page, whole, strengths.of(page, best), origins))
    earlier: dict[str, int] = {}
    for quote in sorted(quotes, key=lambda quote: -quote.strength):
        earlier[quote.finding.question] = earlier.get(quote.finding.question, -1) + 1
        quote.strength *= _SAME_PAGE ** earlier[quote.finding.question]
    return quotes


def _overlapping(page: ReadPage) -> Iterator[list[Finding]]:
    run: list[Finding] = []
    end = 0
    for finding in sorted(page.extraction.findings, key=lambda finding: finding.start):
        if run and finding.start >= end:
            yield run
            run = []
        run.append(finding)
        end = max(end, finding.end)
    if run:
        yield run


def _without_repeats(quotes: list[_Candidate]) -> list[_Candidate]:
    """A quote is a repeat when stronger ones hold each of its sentences."""
    kept: list[_Candidate] = []
    said: Said[_Candidate] = Said()
    for quote in quotes:
        sentences = sentences_in(quote.page.page.text[quote.finding.start : quote.finding.end])
        holders = [holder for sentence in sentences if (holder := said.find(sentence))]
        if holders and len(holders) == len(sentences):
            holders[0].origins += quote.origins
        elif sentences:
            kept.append(quote)
            for sentence in sentences:
                said.add(sentence, quote)
    return kept
