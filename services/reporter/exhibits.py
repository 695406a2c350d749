"""Turns the findings of all rounds into the exhibits that a briefing may cite."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from briefwire.schemas.findings import Finding
from briefwire.services.reporter.copies import find_copies
from briefwire.services.reporter.dossier import Dossier, Exhibit, ReadPage
from briefwire.services.reporter.strength import Strengths
from briefwire.text.overlap import Said
from briefwire.text.sentences import split_sentences

# Each further quote from one page counts for a little less, so that other voices are heard.
_SAME_PAGE = 0.97


class Origin(NamedTuple):
    """A page on which an exhibit's words were found, and for which sub-question."""

    page: ReadPage
    question: str


@dataclass(frozen=True, kw_only=True)
class Gathered:
    exhibits: tuple[Exhibit, ...] = ()
    """By sub-question, in the plan's order; within each, the best first."""
    origins: dict[str, tuple[Origin, ...]] = field(default_factory=dict)
    """By exhibit id, one for each finding that was merged into it, its own included."""
    copies: dict[str, str] = field(default_factory=dict)
    """By the id of a page that is a copy, the id of its original."""

    @property
    def repeated(self) -> int:
        """How many findings were merged into another."""
        return sum(map(len, self.origins.values())) - len(self.exhibits)


@dataclass
class _Quote:
    page: ReadPage
    finding: Finding
    strength: float
    origins: list[Origin]


def gather(dossier: Dossier) -> Gathered:
    """Every finding becomes an exhibit, or is merged into the one that it overlaps or repeats."""
    copies = find_copies(dossier.pages)
    strengths = Strengths(dossier, copies)
    quotes = [quote for page in dossier.pages for quote in _quotes(page, strengths)]
    kept = _without_repeats(sorted(quotes, key=lambda quote: -quote.strength))
    order = {question.id: n for n, question in enumerate(dossier.plan.questions)}
    kept.sort(key=lambda quote: order.get(quote.finding.question, len(order)))
    by_id = {f"e{n}": quote for n, quote in enumerate(kept, 1)}
    return Gathered(
        exhibits=tuple(Exhibit(id, quote.page, quote.finding) for id, quote in by_id.items()),
        origins={id: tuple(quote.origins) for id, quote in by_id.items()},
        copies=copies,
    )


def sentences_in(quote: str) -> list[str]:
    return [quote[start:end] for start, end in split_sentences(quote)]


def _quotes(page: ReadPage, strengths: Strengths) -> list[_Quote]:
    """One for each run of overlapping findings. It answers what the strongest of them answers."""
    quotes = []
    for run in _overlapping(page):
        best = max(run, key=lambda finding: strengths.of(page, finding))
        whole = best.model_copy(update={"start": run[0].start, "end": max(f.end for f in run)})
        origins = [Origin(page, finding.question) for finding in run]
        quotes.append(_Quote(page, whole, strengths.of(page, best), origins))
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


def _without_repeats(quotes: list[_Quote]) -> list[_Quote]:
    """A quote is a repeat when stronger ones hold each of its sentences."""
    kept: list[_Quote] = []
    said: Said[_Quote] = Said()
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
