"""Small dossiers, written out, for the steps between a page and a briefing."""

from datetime import date

from briefwire.ranking.page import RankedPage
from briefwire.schemas.briefing import Usage
from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.findings import Extraction, Finding
from briefwire.schemas.limits import Budget, Limits, ModelSpec
from briefwire.schemas.page import Hit, Page
from briefwire.schemas.request import ResearchRequest
from briefwire.services.planner.topic_split import split_plan
from briefwire.services.reporter.briefing import assemble
from briefwire.services.reporter.extractive import extractive_body
from briefwire.services.reporter.quotes import gather
from briefwire.services.reporter.research import ReadPage, Research
from briefwire.services.synthesizer.extractive import ranked_findings

TOPIC = "What does Zephyr storage cost? Where does Orbit keep its backups?"
TODAY = date(2026, 3, 9)


def plan_for(topic=TOPIC, **options):
    return split_plan(ResearchRequest(topic=topic, **options))


def accepted(request, window=128_000, tokens_per_page=10**6):
    """A run with a model."""
    return ResearchAccepted(
        request=request,
        today=TODAY,
        limits=Limits(rounds=3, pages_per_round=12, tokens_per_page=tokens_per_page, seconds=60),
        budget=Budget(),
        models=dict.fromkeys(("small", "medium", "large"), ModelSpec(name="m", window=window)),
        sources=(),
    )


def findings_in(page, topic=TOPIC, plan=None):
    plan = plan or plan_for(topic)
    return ranked_findings(RankedPage(page, plan.language, topic), plan, topic)


def read(id, text, extraction, *, url=None, engagement=None, **page):
    hit = Hit(url=url or f"https://{id}.example/", title=id, engagement=engagement)
    return ReadPage(id=id, via="web", hit=hit, page=Page(text=text, **page), extraction=extraction)


def ranked(id, text, topic=TOPIC, **options):
    """A page whose findings come from ranking."""
    findings = findings_in(Page(text=text, title=options.get("title", "")), topic)
    return read(id, text, Extraction(findings=findings), **options)


def picked(id, *quotes, text=None, question="q1", certainty="high", **options):
    """A page on which these quotes match the sub-question equally well."""
    text = text or " ".join(quotes)
    match = {"question": question, "certainty": certainty, "score": 1, "fit": 1, "page_match": 1}
    findings = tuple(
        Finding(start=text.index(quote), end=text.index(quote) + len(quote), **match)
        for quote in quotes
    )
    return read(id, text, Extraction(findings=findings), **options)


def research_of(*pages, topic=TOPIC, plan=None, asked=None, **fields):
    request = ResearchRequest(topic=topic, **asked or {})
    plan = plan or split_plan(request)
    return Research(run="r1", request=request, today=TODAY, plan=plan, pages=pages, **fields)


def briefing_of(*pages, **fields):
    research = research_of(*pages, **fields)
    return assemble(research, extractive_body(research, gather(research)), Usage())


def quotes_by_section(briefing):
    texts = {statement.id: statement.text for statement in briefing.statements}
    return {s.title: [texts[block.statement] for block in s.blocks] for s in briefing.sections}
