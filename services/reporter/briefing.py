"""Puts a body together with its evidence, its gaps and the account of the run."""

import hashlib
from typing import Any

from briefwire.ranking.credibility import rate
from briefwire.schemas.briefing import (
    Briefing,
    Consulted,
    Evidence,
    Funnel,
    Process,
    Source,
    Status,
    Usage,
)
from briefwire.schemas.page import Search
from briefwire.services.reporter.assessment import (
    body_citations,
    coverage_of,
    overall_confidence,
    source_quality,
    weak_point,
)
from briefwire.services.reporter.gaps import gaps_of
from briefwire.services.reporter.quotes import Gathered
from briefwire.services.reporter.research import (
    Body,
    Quote,
    ReadPage,
    Research,
    Selected,
    UnreadPage,
)
from briefwire.services.reporter.wording import Wording

_WITHHELD_QUERY = "(not shown: it holds a figure or link that no quote bears out)"


def assemble(research: Research, gathered: Gathered, body: Body, usage: Usage) -> Briefing:
    """Evidence and sources are those that the body cites, in the order in which it first does."""
    quotes = {quote.id: quote for quote in gathered.quotes}
    cited = [quotes[id] for id in body_citations(body)]
    pages = {quote.source.id: quote.source for quote in cited}
    copy_of = gathered.copies.get
    sources = tuple(_source(page, copy_of(id)) for id, page in pages.items())
    uncited = [_uncited(p, copy_of(p.id)) for p in research.pages if p.id not in pages]
    wording = Wording(research, gathered.quotes)
    coverage = tuple(coverage_of(research, gathered, body, wording))
    process = _process(research, gathered, body, wording)
    briefing = Briefing(
        run=research.run,
        topic=research.request.topic,
        category=research.plan.category,
        status=_status(research, body),
        date=research.today,
        language=research.language,
        focus=research.request.focus,
        recency_days=research.request.recency,
        quotes_only=body.quotes_only,
        private=research.private,
        sections=body.sections,
        statements=body.statements,
        evidence=tuple(map(_evidence, cited)),
        sources=sources,
        consulted=(*uncited, *map(_unread, research.unread)),
        gaps=gaps_of(research, coverage, wording),
        coverage=coverage,
        confidence=overall_confidence(coverage) if cited else None,
        source_quality=source_quality(sources),
        process=process,
        usage=usage,
    )
    assessed = process.model_copy(update={"review": weak_point(research, body, briefing)})
    return briefing.model_copy(update={"process": assessed})


def _status(research: Research, body: Body) -> Status:
    if research.ending == "cancelled" or research.ending == "failed":
        return research.ending
    timed_out = research.ending == "timed_out"
    if not body.statements:
        # "No evidence" is a finding about the topic, which a run that ran out of time cannot make.
        return "failed" if timed_out else "no_evidence"
    return "partial" if timed_out or research.setbacks or body.setbacks else "complete"


def _process(research: Research, gathered: Gathered, body: Body, wording: Wording) -> Process:
    setbacks = tuple(dict.fromkeys(one.text for one in (*research.setbacks, *body.setbacks)))
    if research.ending == "timed_out" and not research.setbacks:
        setbacks = ("Time ran out.", *setbacks)
    return Process(
        rounds=research.rounds,
        stopped_because=research.stopped_because,
        setbacks=setbacks,
        searches=tuple(_publishable(search, wording) for search in research.searches),
        pages_read=len(research.pages),
        findings=_funnel(research, gathered, body),
        statements=body.tally,
        models=research.models,
        seconds=research.seconds,
    )


def _publishable(search: Search, wording: Wording) -> Search:
    if wording.allows(search.query):
        return search
    return search.model_copy(update={"query": _WITHHELD_QUERY})


def _funnel(research: Research, gathered: Gathered, body: Body) -> Funnel:
    extracted = sum(len(page.extraction.findings) for page in research.pages)
    cited = body_citations(body)
    offered = len(body.offered.union(cited))
    return Funnel(
        extracted=extracted,
        repeated=gathered.repeated,
        left_out=extracted - gathered.repeated - offered,
        offered=offered,
        cited=len(cited),
    )


def _evidence(quote: Quote) -> Evidence:
    finding, page = quote.finding, quote.source.page
    return Evidence(
        id=quote.id,
        source=quote.source.id,
        start=finding.start,
        end=finding.end,
        quote=quote.text,
        question=finding.question,
        locator=page.locator(finding.start, finding.end),
        ocr=any(segment.ocr for segment in page.segments_in(finding.start, finding.end)),
    )


def _source(read: ReadPage, copy_of: str | None) -> Source:
    text = read.page.text
    return Source(
        **_of_page(read, copy_of),
        text=text,
        sha256=hashlib.sha256(text.encode(errors="replace")).hexdigest(),
        marks=read.page.marks,
        key=read.hit.key,
    )


def _uncited(read: ReadPage, copy_of: str | None) -> Consulted:
    return Consulted(**_of_page(read, copy_of))


def _unread(page: UnreadPage) -> Consulted:
    return Consulted(**_of_hit(page), problem=page.problem)


def _of_hit(selected: Selected) -> dict[str, Any]:
    hit = selected.hit
    return {
        "id": selected.id,
        "url": hit.url,
        "title": hit.title or hit.url,
        "via": selected.via,
        "author": hit.author,
        "published": hit.published,
        "credibility": rate(hit.url),
        "engagement": hit.engagement,
    }


def _of_page(read: ReadPage, copy_of: str | None) -> dict[str, Any]:
    return _of_hit(read) | {
        "title": read.title,
        "author": read.page.author or read.hit.author,
        "published": read.published,
        "copy_of": copy_of,
    }
