"""What a round has settled, what it leaves open, and whether another is worth making."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from briefwire.errors import TooLarge
from briefwire.models.asking import Asker
from briefwire.models.material import clip, distinct_lines
from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.findings import Extraction, Finding
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import Plan
from briefwire.schemas.terms import Budget
from briefwire.schemas.work import NOTHING_BEARS, Carried, OpenQuestion, query_key
from briefwire.services.synthesizer.followups import followups
from briefwire.services.synthesizer.plain import open_questions
from briefwire.services.synthesizer.prompts import RoundReview, decide_prompt
from briefwire.steps import allowances
from briefwire.steps.turns import interleaved
from briefwire.text.tokens import within

MOST_NOTE_TOKENS = 1500
MOST_QUERIES = 3
MOST_LEADS = 16
"""Queries in a round, shared by the sub-questions, when code follows names."""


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


def plain_review(round: Round) -> Carried:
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


async def model_review(round: Round, asker: Asker) -> Carried:
    reply = await _ask(round, asker)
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


def reason_to_stop(round: Round, reviewed: Carried, left: Budget) -> tuple[str, str]:
    """Why no round follows, or nothing if one does; and the setback, if that is one."""
    run = round.run
    if not reviewed.open:
        return "Every sub-question was covered.", ""
    if not round.read:
        return "The last round added nothing.", ""
    if round.number >= run.limits.rounds:
        return "The limit on rounds was reached.", ""
    if not any(gap.queries for gap in reviewed.open):
        return "There was nothing new to search for.", ""
    if run.models and not allowances.pages_affordable(run, left):
        return "The budget was spent.", "The budget did not cover another round."
    return "", ""


async def _ask(round: Round, asker: Asker) -> RoundReview:
    max_tokens = 250 + 70 * len(round.plan.questions)
    room = min(asker.window("medium"), asker.affordable("medium")) - max_tokens

    async def with_notes(tokens: int) -> RoundReview:
        notes = within(_notes(round), tokens)
        prompt = decide_prompt(
            round.run, round.plan, round.carried, _pages_by_question(round), notes
        )
        return await asker.ask("decide", "medium", prompt, RoundReview, max_tokens=max_tokens)

    tokens = min(MOST_NOTE_TOKENS, room // 3)
    try:
        return await with_notes(tokens)
    except TooLarge:
        return await with_notes(tokens // 3)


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
