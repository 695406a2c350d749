"""Whether the published statements answer, and how firmly. A claim with none behind it is void."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from briefwire.pipeline.pages import ReadPage
from briefwire.schemas.briefing import Answered, Coverage, Rating
from briefwire.schemas.plan import SubQuestion
from briefwire.services.reporter.confidence import Rater
from briefwire.services.reporter.research import Research
from briefwire.services.reporter.wording import Wording
from briefwire.services.reporter.writing.citations import Citations
from briefwire.services.reporter.writing.composing import Composer
from briefwire.services.reporter.writing.drafts import ANSWERED, Draft, Line


@dataclass(frozen=True)
class Outcomes:
    research: Research
    draft: Draft
    composed: Composer
    citations: Citations

    @cached_property
    def answered(self) -> Answered:
        if not self.composed.answer:
            return "no"
        standing: Answered = "partly" if self.draft.lost_its_answer else "yes"
        return min(self.draft.answered, self.draft.answers, standing, key=ANSWERED.index)

    @property
    def confidence(self) -> Rating | None:
        lines = [line for line in self.composed.published if line.in_answer]
        return None if self.answered == "no" else self._rating(lines, self.answered)

    def coverage(self, wording: Wording) -> tuple[Coverage, ...]:
        return tuple(self._coverage(q, wording) for q in self.research.plan.questions)

    @property
    def missing(self) -> dict[str, str]:
        """In the writer's words, or else in the reader's."""
        said = {id: one.note for id, one in self.draft.outcomes.items() if one.answered != "yes"}
        return {id: said.get(id) or self.research.open_questions.get(id, "") for id in self._open}

    @property
    def _open(self) -> list[str]:
        return [q.id for q in self.research.plan.questions if self._answered(q) != "yes"]

    def _coverage(self, question: SubQuestion, wording: Wording) -> Coverage:
        lines, answered = self._bearing(question), self._answered(question)
        cites = [number for line in lines for number in line.cites]
        leading = [line for line in lines if line.in_answer] or lines[:1]
        return Coverage(
            id=question.id,
            question=wording.heading(question),
            findings=len(self.citations.quotes(cites)),
            sources=len(self._independent(cites)),
            covered=answered == "yes",
            confidence=self._rating(leading, answered),
            answered=answered,
        )

    def _answered(self, question: SubQuestion) -> Answered:
        if len(self.research.plan.questions) == 1:
            return self.answered
        outcome = self.draft.outcomes.get(question.id)
        if not self._bearing(question):
            return "no"
        return outcome.answered if outcome else "partly"

    def _bearing(self, question: SubQuestion) -> list[Line]:
        lines, outcome = self.composed.published, self.draft.outcomes.get(question.id)
        if len(self.research.plan.questions) == 1:
            return lines
        if outcome and outcome.cites:
            return [line for line in lines if not {*line.cites}.isdisjoint(outcome.cites)]
        quotes = self.citations.quotes
        return [n for n in lines if any(q.finding.question == question.id for q in quotes(n.cites))]

    def _rating(self, lines: Sequence[Line], answered: Answered) -> Rating:
        rater = Rater(self.research.label)
        rating = rater.weakest(self._of_line(line, rater) for line in lines)
        if answered == "no":
            return rater.at_most("low", rating, "the question is still open")
        if answered == "partly":
            return rater.at_most("medium", rating, "it is only partly answered")
        if lines[0].check == "analysis":
            return rater.at_most("medium", rating, "the answer is an inference")
        return rating

    def _of_line(self, line: Line, rater: Rater) -> Rating:
        pages = self._independent(line.cites)
        rating = rater.by_sources(pages, confirmed=line.judgement == "confirmed")
        is_disputed = not self.composed.disputed.isdisjoint(line.cites)
        return rater.lowered(rating, "the sources disagree") if is_disputed else rating

    def _independent(self, cites: Sequence[int]) -> list[ReadPage]:
        pages = (self.citations.view.units[number].source for number in cites)
        return list({self.research.copies.get(page.id, page.id): page for page in pages}.values())
