"""A small research to write from, and the briefing that a body makes."""

import hashlib
from datetime import date

from briefwire.schemas.briefing import Briefing, Evidence, Source
from briefwire.schemas.findings import Extraction, Finding
from briefwire.schemas.page import Hit, Page
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.request import ResearchRequest
from briefwire.services.reporter.research import Quote, ReadPage, Research

QUESTIONS = (
    SubQuestion(id="q1", text="What do the kettles cost?"),
    SubQuestion(id="q2", text="How well do they work?"),
)
QUOTES = (
    ("q1", "The Acme kettle costs $90 including delivery throughout the country."),
    ("q1", "The Globex kettle costs $30 and carries a warranty against limescale."),
    ("q2", "Filtered water may reduce kidney deposits in mice, according to early experiments."),
    ("q2", "Independent testers measured a boiling time of 3 minutes for the Acme kettle."),
    ("q2", "Several customers measured a boiling time of 7 minutes for the Acme kettle."),
    ("q2", "kettlectl descale --cycles 2\nkettlectl rinse"),
)


def many_quotes(count):
    return [
        (
            f"q{n % 2 + 1}",
            f"Inspectors examined {100 + n} kettles from different factories and recorded"
            f" limescale, corrosion or leaking handles in {1000 + n} separate reports that season.",
        )
        for n in range(count)
    ]


def case(texts=QUOTES, category="landscape", **request):
    """A research and its quotes, "e1" and on, each from a page of its own."""
    quotes = []
    for n, (question, text) in enumerate(texts, 1):
        finding = Finding(question=question, start=0, end=len(text))
        page = ReadPage(
            id=f"p{n}",
            via="tavily",
            hit=Hit(url=f"https://site{n}.example/kettles"),
            page=Page(text=f"{text}\nThe shop has 14 branches.", title="Kettle notes"),
            extraction=Extraction(findings=(finding,)),
        )
        quotes.append(Quote(f"e{n}", page, finding))
    research = Research(
        run="run",
        request=ResearchRequest(**{"topic": "Which kettle is best?", **request}),
        today=date(2026, 3, 9),
        plan=Plan(questions=QUESTIONS, category=category),
        pages=tuple(quote.source for quote in quotes),
    )
    return research, quotes


def published(research, quotes, body):
    """The briefing, as read back from its JSON."""
    briefing = Briefing(
        run=research.run,
        topic=research.request.topic,
        category=research.plan.category,
        status="complete",
        date=research.today,
        language=research.language,
        sections=body.sections,
        statements=body.statements,
        evidence=[
            Evidence(
                id=e.id, source=e.source.id, start=e.finding.start, end=e.finding.end, quote=e.text
            )
            for e in quotes
        ],
        sources=[
            Source(
                id=read.id,
                url=read.hit.url,
                title=read.title,
                text=read.page.text,
                sha256=hashlib.sha256(read.page.text.encode()).hexdigest(),
            )
            for read in research.pages
        ],
    )
    return Briefing.model_validate_json(briefing.model_dump_json())
