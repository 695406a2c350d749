"""Small dossiers, written out, for the steps between a page and a briefing."""

from datetime import date

from briefwire.schemas.briefing import Usage
from briefwire.schemas.findings import Extraction, Finding
from briefwire.schemas.page import Hit, Page
from briefwire.schemas.request import ResearchRequest
from briefwire.services.planner.topic_split import split_plan
from briefwire.services.reporter.briefing import assemble
from briefwire.services.reporter.extractive import extractive_body
from briefwire.services.reporter.quotes import gather
from briefwire.services.reporter.research import ReadPage, Research
from briefwire.services.synthesizer.extractive import ranked_extraction

TOPIC = "What does Zephyr storage cost? Where does Orbit keep its backups?"


def plan_for(topic=TOPIC, **options):
    return split_plan(ResearchRequest(topic=topic, **options))


def read(id, text, extraction, *, url=None, engagement=None, **page):
    hit = Hit(url=url or f"https://{id}.example/", title=id, engagement=engagement)
    return ReadPage(id=id, via="web", hit=hit, page=Page(text=text, **page), extraction=extraction)


def ranked(id, text, plan=None, topic=TOPIC, **options):
    """A page whose findings come from ranking."""
    page = Page(text=text, title=options.get("title", ""))
    return read(id, text, ranked_extraction(page, plan or plan_for(topic), topic), **options)


def picked(id, *quotes, text=None, question="q1", certainty="high", **options):
    """A page from which a model picked these quotes."""
    text = text or " ".join(quotes)
    findings = tuple(
        Finding(
            question=question,
            start=text.index(quote),
            end=text.index(quote) + len(quote),
            certainty=certainty,
        )
        for quote in quotes
    )
    return read(id, text, Extraction(findings=findings, by_model=True), **options)


def research_of(*pages, topic=TOPIC, plan=None, asked=None, **fields):
    request = ResearchRequest(topic=topic, **asked or {})
    plan = plan or split_plan(request)
    return Research(
        run="r1", request=request, today=date(2026, 3, 1), plan=plan, pages=pages, **fields
    )


def briefing_of(*pages, **fields):
    research = research_of(*pages, **fields)
    gathered = gather(research)
    return assemble(research, gathered, extractive_body(research, gathered.quotes), Usage())


def quotes_by_section(briefing):
    texts = {statement.id: statement.text for statement in briefing.statements}
    return {s.title: [texts[block.statement] for block in s.blocks] for s in briefing.sections}
