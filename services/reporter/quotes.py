"""Turns the findings of all rounds into quotes, strongest first, for a briefing with no writer."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from briefwire.pipeline.pages import ReadPage
from briefwire.ranking import weights
from briefwire.ranking.credibility import rate
from briefwire.schemas.findings import Finding
from briefwire.services.reporter.body import Quote
from briefwire.services.reporter.research import Research
from briefwire.text.overlap import Said
from briefwire.text.sentences import split_sentences


class Origin(NamedTuple):
    """A page on which a quote's words were found, and for which sub-question."""

    page: ReadPage
    question: str


@dataclass(frozen=True, kw_only=True)
class Gathered:
    quotes: tuple[Quote, ...] = ()
    """By sub-question, in the plan's order; within each, the best first."""
    origins: dict[Quote, tuple[Origin, ...]] = field(default_factory=dict)
    """By quote, one for each finding that was merged into it, its own included."""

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
    quotes = [q for page in research.pages for q in _quotes(page, page.id in research.copies)]
    kept = _without_repeats(sorted(quotes, key=lambda quote: -quote.strength))
    order = {question.id: n for n, question in enumerate(research.plan.questions)}
    kept.sort(key=lambda quote: order.get(quote.finding.question, len(order)))
    origins = {Quote(one.page, one.finding): tuple(one.origins) for one in kept}
    return Gathered(quotes=tuple(origins), origins=origins)


def sentences_in(quote: str) -> list[str]:
    return [quote[start:end] for start, end in split_sentences(quote)]


def _strength(finding: Finding) -> float:
    return finding.score * finding.fit * finding.page_match**weights.QUOTED_PAGE_POWER


def _standing(page: ReadPage, is_copy: bool) -> float:
    attention = page.hit.engagement.level if page.hit.engagement else 0.0
    standing = weights.CREDIBILITY[rate(page.hit.url).level] * (1 + weights.ENGAGEMENT * attention)
    return standing * weights.COPY if is_copy else standing


def _quotes(page: ReadPage, is_copy: bool) -> list[_Candidate]:
    """One for each run of overlapping findings. It answers what the strongest of them answers."""
    quotes, standing = [], _standing(page, is_copy)
    for run in _overlapping(page):
        best = max(run, key=_strength)
        whole = best.model_copy(update={"start": run[0].start, "end": max(f.end for f in run)})
        origins = [Origin(page, finding.question) for finding in run]
        quotes.append(_Candidate(page, whole, _strength(best) * standing, origins))
    earlier: dict[str, int] = {}
    for quote in sorted(quotes, key=lambda quote: -quote.strength):
        earlier[quote.finding.question] = earlier.get(quote.finding.question, -1) + 1
        quote.strength *= weights.SAME_PAGE ** earlier[quote.finding.question]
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
