"""What a briefing opens with: its answer, or that it has none, and what is left open."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from briefwire.export.labels import Labels
from briefwire.schemas.briefing import (
    Block,
    Briefing,
    Coverage,
    Gap,
    Heading,
    Rating,
    Section,
    StatementIds,
    statement_ids,
)

Kind = Literal["yes", "partly", "no", "unjudged"]


@dataclass(frozen=True)
class Answer:
    kind: Kind
    title: str
    caveat: str
    """What must be read before the blocks. Empty for a whole answer."""
    blocks: tuple[Block, ...]
    open_questions: tuple[Gap, ...]
    confidence: Rating | None

    @property
    def statements(self) -> StatementIds:
        return tuple(key for block in self.blocks for key in statement_ids(block))


def split_answer(briefing: Briefing, label: Labels) -> tuple[Answer | None, tuple[Section, ...]]:
    """The answer, and the sections without it. Edition 1 has no answer."""
    blocks = _answer_blocks(briefing)
    if not (kind := _kind(briefing, blocks)):
        return None, briefing.sections
    answer = Answer(
        kind,
        title=label(f"answer_{kind}"),
        caveat="" if kind == "yes" else label(f"answer_{kind}_means"),
        blocks=blocks,
        open_questions=_open_questions(briefing, label) if kind in ("partly", "no") else (),
        confidence=briefing.confidence if kind in ("yes", "partly") else None,
    )
    rests = (
        Section(title=section.title, blocks=section.blocks[len(_leading(briefing, section)) :])
        for section in briefing.sections
    )
    return answer, tuple(section for section in rests if section.blocks)


def standing(row: Coverage, edition: int) -> str:
    """The name of a sub-question's label. Only a model can say that one is answered."""
    if edition == 1:
        return "covered" if row.covered else "not_covered"
    if row.answered:
        return f"answered_{row.answered}"
    return f"match_{row.confidence.level}" if row.findings or row.sources else "answered_no"


def _answer_blocks(briefing: Briefing) -> tuple[Block, ...]:
    """The best quotes on several sub-questions each keep their heading."""
    opened = [(s.title, blocks) for s in briefing.sections if (blocks := _leading(briefing, s))]
    if len(opened) == 1:
        return opened[0][1]
    return tuple(block for title, blocks in opened for block in (Heading(text=title), *blocks))


def _leading(briefing: Briefing, section: Section) -> tuple[Block, ...]:
    ids = set(briefing.answer)
    blocks = list(takewhile(lambda block: ids.issuperset(statement_ids(block)), section.blocks))
    while blocks and not statement_ids(blocks[-1]):
        blocks.pop()  # A heading belongs to what follows it.
    return tuple(blocks)


def _kind(briefing: Briefing, blocks: tuple[Block, ...]) -> Kind | None:
    if briefing.answered in ("partly", "no"):
        return briefing.answered
    if briefing.edition > 1 and briefing.quotes_only and not briefing.answered:
        return "unjudged" if briefing.sections else None
    return "yes" if blocks else None


def _open_questions(briefing: Briefing, label: Labels) -> tuple[Gap, ...]:
    """A sub-question whose work failed is open too, and so is one that no gap explains."""
    unsettled = {row.question: row for row in briefing.coverage if row.answered in ("partly", "no")}
    gaps = [gap for gap in briefing.gaps if gap.kind == "open" or gap.subject in unsettled]
    explained = {gap.subject for gap in gaps}
    unexplained = (
        Gap(subject=question, reason=label(standing(row, briefing.edition)))
        for question, row in unsettled.items()
        if question not in explained
    )
    return (*gaps, *unexplained)
