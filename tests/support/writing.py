"""A small research to write from, scripted replies about it, and the briefing that they make."""

import re

from benchmarks.writing_replies import numbered
from briefwire.checking.verify import verify
from briefwire.documents.formats import Job, read
from briefwire.documents.kinds import kind_of
from briefwire.pipeline.pages import ReadPage
from briefwire.schemas.briefing import Briefing, Usage
from briefwire.schemas.page import Hit
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.request import ResearchRequest
from briefwire.schemas.work import Assignment
from briefwire.services.reporter.briefing import assemble
from briefwire.services.reporter.research import Research
from briefwire.services.reporter.writing.writer import write
from briefwire.services.synthesizer.passages import Extractor
from tests.support.research import TODAY, accepted

QUESTIONS = (
    SubQuestion(id="q1", text="What does each kettle cost?"),
    SubQuestion(id="q2", text="What boiling time was measured?"),
)
PAGES = (
    "The Acme kettle costs $90 including delivery throughout the country.",
    "The Globex kettle costs $30 and carries a warranty against limescale.",
    "Filtered water may reduce kidney deposits in mice, according to early experiments.",
    "Independent testers measured a boiling time of 3 minutes for the Acme kettle.",
    "Several customers measured a boiling time of 7 minutes for the Acme kettle.",
    "```\nkettlectl descale --cycles 2\nkettlectl rinse\n```",
)


def many_pages(count):
    return [
        f"Inspectors measured what each kettle cost and its boiling time in {100 + n} factories,"
        f" and recorded limescale, corrosion or leaking handles in {1000 + n} separate reports."
        for n in range(count)
    ]


def markdown(text):
    data = text.encode()
    return read(data, Job(kind_of(data, "page.md", ""), "", False))


def case(texts=PAGES, category="landscape", questions=QUESTIONS, window=128_000, urls=(), **asked):
    """A research after one round, with a page for each Markdown text."""
    request = ResearchRequest(**{"topic": "Which kettle is best?", **asked})
    run, plan = accepted(request, window), Plan(questions=questions, category=category)
    pages = []
    for n, text in enumerate(texts):
        hit = Hit(url=urls[n] if urls else f"https://site{n}.example/", title="Kettle notes")
        assigned, page = Assignment(id=f"p{n}", hit=hit, via="web", reader=""), markdown(text)
        extraction = Extractor(run, plan).of(assigned, page)
        pages.append(
            ReadPage(id=f"p{n}", via="web", hit=hit, page=page, extraction=extraction, round=1)
        )
    return Research(
        run="run", request=request, today=TODAY, plan=plan, pages=tuple(pages), accepted=run
    )


async def published(research, client):
    """The briefing, as read back from its JSON. It must verify."""
    made = assemble(research, await write(research, client), Usage())
    briefing = Briefing.model_validate_json(made.model_dump_json())
    assert verify(briefing) == []
    return briefing


def line(text, *cites, kind="fact", working=(), **more):
    """`cites` are numbers, or words of the sentences that are meant."""
    return {"text": text, "cites": list(cites), "kind": kind, "working": list(working), **more}


def replying(**reply):
    """A scripted reply, with the words that it cites turned into their sentences' numbers."""

    def resolved(value, texts):
        if isinstance(value, list):
            return [resolved(item, texts) for item in value]
        if not isinstance(value, dict):
            return value
        return {
            name: [number(c, texts) for c in item] if name == "cites" else resolved(item, texts)
            for name, item in value.items()
        }

    def number(cite, texts):
        return cite if isinstance(cite, int) else next(n for n in texts if cite in texts[n])

    return lambda call: resolved(reply, numbered(call.prompt.material))


def judging(answers="yes", **rulings):
    """A judge that gives each ruling to the statements with its words, and supports the others."""

    def ruling(text):
        return next((name for name, words in rulings.items() if words in text), "supported")

    def judge(call):
        listed = call.prompt.material.rpartition("<statements>")[2]
        return {
            "rulings": [
                {"id": int(n), "ruling": ruling(text), "problem": "overstated"}
                for n, text in re.findall(r"^(\d+)\. (.*)", listed, re.MULTILINE)
            ],
            "answers": answers,
        }

    return judge


def texts_of(briefing, ids=None):
    texts = {statement.id: statement.text for statement in briefing.statements}
    return [texts[id] for id in (texts if ids is None else ids)]


def blocks(briefing, kind):
    return [b for section in briefing.sections for b in section.blocks if b.kind == kind]
