"""Scores your own model on the evaluation sets. It makes real calls, and they cost real money.

python -m benchmarks.model DATA [--questions 10] [--claims 60] [--depth quick]

The model is the one that your settings name. Searches and pages stay on the closed web.
"""

import argparse
import asyncio
import os
import re
import secrets
import tempfile
from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path

from benchmarks.closed_web.server import ClosedWeb
from benchmarks.data import rows, spread
from benchmarks.gold import found_parts
from benchmarks.ranking import researched
from briefwire.bus.log import RunLog
from briefwire.bus.rate_limits import Pacer
from briefwire.client import Client
from briefwire.llm.allowance import Allowance
from briefwire.llm.catalogue import describe_model
from briefwire.llm.endpoints import endpoints
from briefwire.llm.metering import MeteredClient, open_providers
from briefwire.pipeline.prompt_view import PromptView
from briefwire.pipeline.state import RunState
from briefwire.runs.progress import spending
from briefwire.runtime.connect import open_bus
from briefwire.schemas.briefing import Briefing, Usage
from briefwire.schemas.limits import Budget
from briefwire.schemas.page import Hit, Page
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.request import ResearchRequest
from briefwire.services.reporter.writing.citations import Citations
from briefwire.services.reporter.writing.drafts import Draft, Line, Piece
from briefwire.services.reporter.writing.judging import DraftReview
from briefwire.services.reporter.writing.layouts import Part, layout_for
from briefwire.services.reporter.writing.lines import CodeCheck
from briefwire.settings import load_settings
from briefwire.web.outside import source_client

QUOTED_TOKENS = 600


async def briefings(folder: Path, count: int, depth: str) -> AsyncIterator[tuple[dict, Briefing]]:
    async with ClosedWeb(rows(folder / "documents.jsonl.gz")).running() as web:
        os.environ.update(web.environment(model=False))
        async with Client() as client:
            for question in spread(rows(folder / "questions.jsonl.gz"), count):
                run = await client.submit(question["question"], depth=depth, fresh=True)
                briefing = await client.wait(run)
                if briefing.status == "failed":
                    raise SystemExit(briefing.process.stopped_because)
                yield question, briefing


def summary(made: list[Briefing]) -> str:
    usage = sum((briefing.usage for briefing in made), Usage())
    partial = sum(briefing.status != "complete" for briefing in made)
    return f"{len(made)} runs, {partial} of them not complete; {spending(usage)} in all"


async def trials(data: Path, count: int, depth: str) -> None:
    done = [pair async for pair in briefings(data / "trials", count, depth)]
    parts = [found_parts(q, "\n".join(e.quote for e in briefing.evidence)) for q, briefing in done]
    found, total = map(sum, zip(*parts, strict=True))
    print(f"trials: gold evidence cited {found}/{total}; {summary([b for _, b in done])}")


async def frames(data: Path, count: int, depth: str) -> None:
    """An answer counts if the briefing's own holds all of its words, which is strict."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"\w+", text.casefold()))

    def opening(briefing: Briefing) -> str:
        return " ".join(s.text for s in briefing.statements if s.id in briefing.answer)

    done = [pair async for pair in briefings(data / "frames", count, depth)]
    right = sum(words(question["answer"]) <= words(opening(b)) for question, b in done)
    print(f"frames: right answers {right}/{len(done)}; {summary([b for _, b in done])}")


async def passes(row: dict, models: MeteredClient) -> bool:
    """The claim as a statement that cites its source's best passages, checked as in a run."""
    plan = Plan(questions=(SubQuestion(id="q1", text=row["claim"]),))
    source = Hit(url="document:source"), Page(text=row["source"])
    research = researched(ResearchRequest(topic=row["claim"]), plan, [source])
    # The question's figures count as given, so the claim must not be the question.
    request = ResearchRequest(topic="What does the source say?")
    research = replace(research, request=request)
    (page,) = research.pages
    view = PromptView.within({page.id: page}, page.passages, QUOTED_TOKENS)
    line = Line(text=row["claim"], cites=tuple(view.units), check="checked")
    piece = Piece(part=Part(layout_for(research).sections[0]), form="paragraph", lines=[line])
    citations = Citations(view)
    check = CodeCheck(research, citations)
    await DraftReview(Draft([piece]), f"Topic: {request.topic}", citations, check, models).settle()
    return line.approved and not line.rewritten


async def wice(data: Path, count: int) -> None:
    settings, claims = load_settings(), spread(rows(data / "wice/claims.jsonl.gz"), count)
    async with open_bus(settings) as bus, source_client(settings.search_timeout) as http:
        providers = open_providers(settings, Pacer(bus), http)
        specs = {tier: await describe_model(one.endpoint) for tier, one in providers.items()}
        log = RunLog(bus, run := secrets.token_hex(8), run)
        models = MeteredClient(
            log, 0, specs, providers, Allowance(Budget(tokens=settings.max_budget_tokens))
        )
        passed = [await passes(row, models) for row in claims]
        usage = (await RunState.of(log)).usage
    kept = [ok for ok, row in zip(passed, claims, strict=True) if row["label"] == "supported"]
    stopped = [
        not ok for ok, row in zip(passed, claims, strict=True) if row["label"] != "supported"
    ]
    print(
        f"wice, code and judge: supported claims passed {sum(kept)}/{len(kept)}, others stopped "
        f"{sum(stopped)}/{len(stopped)}; {spending(usage)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--questions", type=int, default=10, help="from each of two sets")
    parser.add_argument("--claims", type=int, default=60)
    parser.add_argument("--depth", default="quick")
    options = parser.parse_args()
    settings = load_settings()
    if settings.nats_url or not endpoints(settings.environment):
        parser.error(
            "set a model (BRIEFWIRE_MODEL or OPENROUTER_API_KEY), and no BRIEFWIRE_NATS_URL"
        )
    with tempfile.TemporaryDirectory() as os.environ["BRIEFWIRE_HOME"]:
        asyncio.run(trials(options.data, options.questions, options.depth))
        asyncio.run(frames(options.data, options.questions, options.depth))
        asyncio.run(wice(options.data, options.claims))


if __name__ == "__main__":
    main()
