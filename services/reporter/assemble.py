"""Puts a body together with its evidence, its gaps and the account of the run."""

from briefwire.schemas.briefing import Briefing, Funnel, Process, Status, Usage
from briefwire.schemas.pages import Search
from briefwire.services.reporter import listings
from briefwire.services.reporter.confidence import (
    body_citations,
    coverage_of,
    overall_confidence,
    source_quality,
)
from briefwire.services.reporter.dossier import Body, Dossier
from briefwire.services.reporter.exhibits import Gathered
from briefwire.services.reporter.gaps import gaps_of
from briefwire.services.reporter.review import review_of
from briefwire.services.reporter.wording import Wording

_WITHHELD_QUERY = "(not shown: it holds a figure or link that no quote bears out)"


def assemble(dossier: Dossier, gathered: Gathered, body: Body, usage: Usage) -> Briefing:
    """Evidence and sources are those that the body cites, in the order in which it first does."""
    exhibits = {exhibit.id: exhibit for exhibit in gathered.exhibits}
    cited = [exhibits[id] for id in body_citations(body)]
    pages = {exhibit.source.id: exhibit.source for exhibit in cited}
    copy_of = gathered.copies.get
    sources = tuple(listings.source_of(page, copy_of(id)) for id, page in pages.items())
    uncited = [listings.uncited(p, copy_of(p.id)) for p in dossier.pages if p.id not in pages]
    wording = Wording(dossier, gathered.exhibits)
    coverage = tuple(coverage_of(dossier, gathered, body, wording))
    process = _process(dossier, gathered, body, wording)
    briefing = Briefing(
        run=dossier.run,
        topic=dossier.request.topic,
        category=dossier.plan.category,
        status=_status(dossier, body),
        date=dossier.today,
        language=dossier.language,
        focus=dossier.request.focus,
        recency_days=dossier.request.recency,
        quotes_only=body.quotes_only,
        private=dossier.private,
        sections=body.sections,
        statements=body.statements,
        evidence=tuple(map(listings.evidence_of, cited)),
        sources=sources,
        consulted=(*uncited, *map(listings.unread, dossier.unread)),
        gaps=gaps_of(dossier, coverage, wording),
        coverage=coverage,
        confidence=overall_confidence(coverage) if cited else None,
        source_quality=source_quality(sources),
        process=process,
        usage=usage,
    )
    reviewed = process.model_copy(update={"review": review_of(dossier, briefing)})
    return briefing.model_copy(update={"process": reviewed})


def _status(dossier: Dossier, body: Body) -> Status:
    if dossier.ending == "cancelled" or dossier.ending == "failed":
        return dossier.ending
    timed_out = dossier.ending == "timed_out"
    if not body.statements:
        # "No evidence" is a finding about the topic, which a run that ran out of time cannot make.
        return "failed" if timed_out else "no_evidence"
    return "partial" if timed_out or dossier.setbacks or body.setbacks else "complete"


def _process(dossier: Dossier, gathered: Gathered, body: Body, wording: Wording) -> Process:
    setbacks = tuple(dict.fromkeys((*dossier.setbacks, *body.setbacks)))
    if dossier.ending == "timed_out" and not dossier.setbacks:
        setbacks = ("Time ran out.", *setbacks)
    return Process(
        rounds=dossier.rounds,
        stopped_because=dossier.stopped_because,
        setbacks=setbacks,
        searches=tuple(_publishable(search, wording) for search in dossier.searches),
        pages_read=len(dossier.pages),
        findings=_funnel(dossier, gathered, body),
        statements=body.tally,
        models=dossier.models,
        seconds=dossier.seconds,
    )


def _publishable(search: Search, wording: Wording) -> Search:
    if wording.allows(search.query):
        return search
    return search.model_copy(update={"query": _WITHHELD_QUERY})


def _funnel(dossier: Dossier, gathered: Gathered, body: Body) -> Funnel:
    extracted = sum(len(page.extraction.findings) for page in dossier.pages)
    cited = body_citations(body)
    offered = len(body.offered.union(cited))
    return Funnel(
        extracted=extracted,
        repeated=gathered.repeated,
        left_out=extracted - gathered.repeated - offered,
        offered=offered,
        cited=len(cited),
    )
