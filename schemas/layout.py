"""Which sections a briefing has, and what each must do."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from briefwire.schemas.base import Record
from briefwire.schemas.fields import Words

Form = Literal["paragraph", "list", "steps", "code", "table", "verdict"]
MOST_COLUMNS = 8


class SectionPlan(Record):
    model_config = ConfigDict(extra="forbid")

    title: Words
    draws_on: Literal["outline", "questions", "each_question", "body", "disagreements"]
    """Where its material comes from.

    outline: whatever evidence suits its task.
    questions: the evidence on each sub-question, under one heading for each.
    each_question: the same, but each sub-question is a section, titled by its heading.
    body: what the other sections establish.
    disagreements: the contrasts found in other sections, which otherwise stay in place.
    """
    task: str = Field("", max_length=1000)
    blocks: tuple[Form, ...] = Field(("paragraph",), min_length=1)
    heading: str = ""
    """What its subheadings name. Empty for a section without any."""
    columns: tuple[Words, ...] = Field((), max_length=MOST_COLUMNS)
    """Of its table. Empty to let the writer choose."""
    rows: tuple[Words, ...] = Field((), max_length=30)
    """Of its table, shown even where nothing is known. Empty to let the writer choose."""
    analysis: bool = False
    """All that it says is inference, and is labelled so."""
    words: int = Field(120, ge=20, le=1000)
    """The length of a section that draws on the body. The others follow their evidence."""
    shows_topic: bool = False

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if not self.task and self.draws_on != "disagreements":
            raise ValueError("task is missing; say what the section must do")
        if "verdict" in self.blocks and self.draws_on != "body":
            raise ValueError('a verdict needs draws_on = "body"')
        if "verdict" in self.blocks and len(self.blocks) > 1:
            raise ValueError("a verdict is the only block of its section")
        if (self.columns or self.rows) and "table" not in self.blocks:
            raise ValueError('columns and rows need "table" among the blocks')
        return self

    @property
    def by_question(self) -> bool:
        return self.draws_on in ("questions", "each_question")


class Layout(Record):
    model_config = ConfigDict(extra="forbid")

    sections: tuple[SectionPlan, ...] = Field(max_length=20)

    @model_validator(mode="after")
    def _places_evidence_once(self) -> Self:
        self.check(self.sections)
        return self

    @staticmethod
    def check(sections: Sequence[SectionPlan]) -> None:
        by_question = sum(section.by_question for section in sections)
        if by_question > 1:
            raise ValueError("sections: only one section can draw on the sub-questions")
        if not by_question and all(section.draws_on != "outline" for section in sections):
            raise ValueError("sections: one section must draw on the outline or the sub-questions")
        if len({section.title for section in sections}) < len(sections):
            raise ValueError("sections: two sections have the same title")

    def drawing_on(self, material: str) -> list[SectionPlan]:
        return [section for section in self.sections if section.draws_on == material]
