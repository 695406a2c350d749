"""What a round has settled, what it leaves open, and whether another is worth making."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from briefwire.bus.log import RunLog
from briefwire.llm.client import ModelClient, first_that_fits
from briefwire.llm.prompts import distinct_lines
from briefwire.pipeline import budget
from briefwire.pipeline.memory import recalled
from briefwire.pipeline.playbooks import discovery_for, playbook_plan
from briefwire.ranking.interleave import interleaved
from briefwire.schemas.events import (
    ContentFetched,
    FindingsExtracted,
    ResearchAccepted,
    ResultsFound,
    UrlsSelected,
)
from briefwire.schemas.findings import Extraction, Finding
from briefwire.schemas.internal_events import ReadingClosed, RoundPlanned, SearchClosed
from briefwire.schemas.limits import Budget
from briefwire.schemas.page import Page
from briefwire.schemas.plan import Plan
from briefwire.schemas.setback import Setback
from briefwire.schemas.work import NOTHING_BEARS, Assignment, Carried, OpenQuestion, query_key
from briefwire.services.synthesizer.extractive import followups, open_questions
from briefwire.services.synthesizer.prompts import (
    FoundSubjects,
    RoundReview,
    decide_prompt,
    discover_prompt,
)
from briefwire.text.names import mentions
from briefwire.text.shorten import clip
from briefwire.text.tokens import within

MOST_NOTE_TOKENS = 1500
MOST_QUERIES = 3
MOST_LEADS = 16
"""Queries in a round, shared by the sub-questions, when code follows names."""

MOST_QUOTE_TOKENS = 4000
LONGEST_NAME = 60


@dataclass(frozen=True, kw_only=True)
class Round:
    number: int
    run: ResearchAccepted
    plan: Plan
    carried: Carried
    """From the round before, with this round's queries and refused sources added."""
    earlier: Sequence[Extraction]
    read: Sequence[tuple[Page, Extraction]]
    """This round's new pages that gave findings."""
    continues: bool = False
    """It is the first round of a refresh, so `carried` has the last run's gaps."""

    @property
    def extractions(self) -> list[Extraction]:
        return [*self.earlier, *(extraction for _, extraction in self.read)]

    def in_turn(self) -> list[tuple[Page, Finding]]:
        """Each new page's best finding comes before any page's second."""
        return interleaved([(page, f) for f in found.findings] for page, found in self.read)

    def quotes(self) -> list[str]:
        return [page.text[finding.start : finding.end] for page, finding in self.in_turn()]


def decide_by_rule(round: Round) -> Carried:
    reasons = open_questions(round.plan, round.extractions)
    if round.continues and not round.read:
        # With nothing new to weigh, the last judgement stands, unless evidence was withdrawn.
        counts = dict(
            zip((q.id for q in round.plan.questions), _pages_by_question(round), strict=True)
        )
        emptied = {id: reason for id, reason in reasons.items() if not counts[id]}
        reasons = emptied | {
            g.question: g.missing for g in round.carried.open if g.question in counts
        }
    gaps = (_aimed(round, id, missing, ()) for id, missing in reasons.items())
    return round.carried.model_copy(update={"open": tuple(gaps)})


async def decide_by_model(round: Round, client: ModelClient) -> Carried:
    reply = await _ask(round, client)
    questions = dict(enumerate(round.plan.questions, 1))
    named = {questions[gap.question].id: gap for gap in reply.gaps if gap.question in questions}
    gaps = []
    for question, pages in zip(round.plan.questions, _pages_by_question(round), strict=True):
        if gap := named.get(question.id):
            gaps.append(_aimed(round, question.id, clip(gap.missing, 50), gap.queries))
        elif not pages:
            # Whatever the model says, nothing is covered without evidence.
            gaps.append(_aimed(round, question.id, NOTHING_BEARS, ()))
    update = {
        "summary": clip(reply.summary, 300) or round.carried.summary,
        "themes": distinct_lines(reply.themes, most=6) or round.carried.themes,
        "open": tuple(gaps),
    }
    return round.carried.model_copy(update=update)


def reason_to_stop(round: Round, decided: Carried, left: Budget) -> tuple[str, Setback | None]:
    """Why no round follows, or nothing if one does; and the setback, if that is one."""
    run = round.run
    if not decided.open:
        return "Every sub-question was covered.", None
    if not round.read:
        return "The last round added nothing.", None
    if round.number >= run.limits.rounds:
        return "The limit on rounds was reached.", None
    if not any(gap.queries for gap in decided.open):
        return "There was nothing new to search for.", None
    if run.models and not budget.pages_affordable(run, left):
        return "The budget was spent.", Setback(
            kind="budget", text="The budget did not cover another round."
        )
    return "", None


async def _ask(round: Round, client: ModelClient) -> RoundReview:
    max_tokens = 250 + 70 * len(round.plan.questions)
    room = min(client.window("medium"), client.affordable("medium")) - max_tokens

    async def with_notes(tokens: int) -> RoundReview:
        notes = within(_notes(round), tokens)
        prompt = decide_prompt(
            round.run, round.plan, round.carried, _pages_by_question(round), notes
        )
        return await client.ask("decide", "medium", prompt, RoundReview, max_tokens=max_tokens)

    tokens = min(MOST_NOTE_TOKENS, room // 3)
    return await first_that_fits([tokens, tokens // 3], with_notes)


def _notes(round: Round) -> Iterator[str]:
    numbers = {question.id: n for n, question in enumerate(round.plan.questions, 1)}
    for page, finding in round.in_turn():
        said = finding.claim or page.text[finding.start : finding.end]
        yield f"- on {numbers.get(finding.question, 'the topic')}: {clip(said, 40)}"


def _pages_by_question(round: Round) -> list[int]:
    answered = [{finding.question for finding in e.findings} for e in round.extractions]
    return [sum(question.id in ids for ids in answered) for question in round.plan.questions]


def _aimed(round: Round, id: str, missing: str, proposed: Sequence[str]) -> OpenQuestion:
    """The gap with its new queries: the model's, or else the code's."""
    used = set(map(query_key, round.carried.queries_used))

    def unused(queries: Sequence[str], most: int = MOST_QUERIES) -> tuple[str, ...]:
        return distinct_lines((q for q in queries if query_key(q) not in used), most)

    question = next(question for question in round.plan.questions if question.id == id)
    most = max(MOST_QUERIES, MOST_LEADS // len(round.plan.questions))
    queries = unused(proposed) or unused(question.queries)
    queries = queries or unused(followups(question, round.read, round.plan.language), most)
    return OpenQuestion(question=id, missing=missing, queries=queries)


async def last_part(
    log: RunLog, selected: UrlsSelected, page: Assignment
) -> tuple[list[str], Assignment | None]:
    """Follow a page through its spares: the ids that are done, and the one still awaited."""
    done: list[str] = []
    for candidate in (page, *selected.spares.get(page.id, ())):
        extracted = await log.get(FindingsExtracted, selected.round, candidate.id)
        if extracted is None:
            return done, candidate
        done.append(candidate.id)
        if not extracted.replaced_by:
            break
    return done, None


async def owed_by(log: RunLog, round: int, page: Assignment) -> str:
    """The subscription that a page is waiting for."""
    return "extract" if await log.has(ContentFetched, round, page.id) else f"read-{page.reader}"


async def load_round(log: RunLog, closed: ReadingClosed) -> Round:
    number, memory = closed.round, await recalled(log)
    plan = (await log.require(RoundPlanned, number)).plan
    memory = memory if memory and memory.stands_for(plan) else None
    # A known page that could not be rechecked keeps the findings that it had.
    earlier = {known.page.id: known.extraction for known in memory.pages} if memory else {}
    for before in range(1, number):
        parts = await _extracted(log, await log.require(ReadingClosed, before))
        earlier |= {part.page: part.extraction for part in parts if not part.problem}
    read = []
    for part in await _extracted(log, closed):
        if part.problem or not (part.extraction.findings or part.page in earlier):
            continue
        fetched = await log.require(ContentFetched, number, part.page)
        if fetched.page.known and memory:
            earlier[part.page] = part.extraction
        else:
            earlier.pop(part.page, None)
            read.append((await log.load(Page, fetched.snapshot), part.extraction))
    first = memory.carried if memory else Carried()
    return Round(
        number=number,
        run=await log.require(ResearchAccepted),
        plan=plan,
        carried=await _carried_into(log, number, first),
        earlier=list(earlier.values()),
        read=read,
        continues=memory is not None and number == 1,
    )


async def left_after_reading(log: RunLog, closed: ReadingClosed) -> Budget:
    """A page that missed the join may yet spend its whole allowance."""
    selected = await log.require(UrlsSelected, closed.round)
    left = selected.left
    for extracted in await _extracted(log, closed):
        left -= extracted.spent
    # Allowances are equal or nothing, and a recheck with nothing may have taken another's.
    share = max(selected.allowances.values(), key=lambda one: one.tokens, default=Budget())
    return left - share * len(closed.missing)


async def _extracted(log: RunLog, closed: ReadingClosed) -> list[FindingsExtracted]:
    gets = (log.require(FindingsExtracted, closed.round, id) for id in closed.arrived)
    return await asyncio.gather(*gets)


async def _carried_into(log: RunLog, round: int, first: Carried) -> Carried:
    before = await log.kv.get(f"carried.{round - 1}", Carried) or first
    planned, searched = (
        await log.require(RoundPlanned, round),
        await log.require(SearchClosed, round),
    )
    asked = (query.text for queries in planned.queries.values() for query in queries)
    refused = [s for s in searched.arrived if (await log.require(ResultsFound, round, s)).refused]
    return before.model_copy(
        update={
            "queries_used": tuple(dict.fromkeys([*before.queries_used, *asked])),
            # A source with no worker would hold up every round as it did this one.
            "sources_off": (*before.sources_off, *refused, *searched.missing),
        }
    )


async def with_found_subjects(round: Round, client: ModelClient) -> Plan | None:
    """The plan with sub-questions for each subject, if this round was to find them and did."""
    request = round.run.request
    discovery, playbook = discovery_for(request), request.playbook
    # After the last round there is none left in which to read about them.
    has_use = round.read and round.number < round.run.limits.rounds
    if not (discovery and playbook and has_use and _is_seeking(round)):
        return None
    room = min(client.window("medium") // 2, client.affordable("medium") // 3, MOST_QUOTE_TOKENS)
    quotes = list(within([f"- {clip(quote, 120)}" for quote in round.quotes()], room))
    task = playbook.fill(discovery.task, request.topic, request.inputs)
    prompt = discover_prompt(clip(task, 300), quotes)
    reply = await client.ask("discover", "medium", prompt, FoundSubjects, max_tokens=300)
    # A name that no quote holds came from the model's memory, or its imagination.
    evidence, known = "\n".join(quotes), {name.casefold() for name in round.plan.subjects}
    names = [
        name
        for name in distinct_lines(reply.names, most=50)
        if len(name) <= LONGEST_NAME and name.casefold() not in known and mentions(evidence, [name])
    ]
    return playbook_plan(request, playbook, names[: discovery.most]) if names else None


def no_subjects(round: Round) -> Setback | None:
    """The setback of a run that ends without the subjects that it was to find, if it does."""
    playbook = round.run.request.playbook
    if playbook and playbook.subjects and _is_seeking(round):
        text = f"No {playbook.subjects.input} were found in the evidence; list them and run again."
        return Setback(kind="evidence", text=text)
    return None


def _is_seeking(round: Round) -> bool:
    request = round.run.request
    if not (request.playbook and discovery_for(request)):
        return False
    return round.plan == playbook_plan(request, request.playbook)
