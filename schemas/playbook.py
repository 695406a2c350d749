"""A playbook: inputs, angles and sections as data, for a kind of research that is done often."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, StringConstraints, model_validator

from briefwire.schemas.base import Record
from briefwire.schemas.fields import Days, Text, Words
from briefwire.schemas.layout import Layout, SectionPlan

MAX_SUBJECTS = 12
MAX_QUESTIONS = 64
ALL_SUBJECTS = "{subjects}"

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_BUILT_IN = Path(__file__).with_name("playbooks")

Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,39}$")]


class _Strict(Record):
    model_config = ConfigDict(extra="forbid")


class Input(_Strict):
    required: bool = False
    default: Text = ""


class PlaybookAngle(_Strict):
    """One sub-question, or with `{subject}` in its `question`, one for each subject."""

    name: Words
    question: Words
    queries: tuple[Words, ...] = Field((), max_length=3)
    terms: tuple[Words, ...] = Field((), max_length=30)
    """Other words that a page might use."""
    recency: Days | None = None

    @property
    def is_for_each(self) -> bool:
        return "{subject}" in self.question


class Discovery(_Strict):
    """How subjects are found when none are given."""

    task: Words
    angles: tuple[PlaybookAngle, ...] = Field(min_length=1, max_length=8)
    most: int = Field(10, ge=1, le=MAX_SUBJECTS - 1)


class Subjects(_Strict):
    input: Name
    """The input that lists them, with commas."""
    first: Text = ""
    """One that is always included, such as the user's own company."""
    discover: Discovery | None = None


class Playbook(_Strict):
    version: Literal[1] = 1
    name: Words
    inputs: dict[Name, Input] = Field(default_factory=dict)
    subjects: Subjects | None = None
    angles: tuple[PlaybookAngle, ...] = Field(min_length=1, max_length=20)
    sections: tuple[SectionPlan, ...] = Field((), max_length=20)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.subjects and self.subjects.input not in self.inputs:
            raise ValueError(f"subjects.input: {self.subjects.input!r} is not among the inputs")
        for field, text, more in self._templates():
            allowed = {"topic", *self.inputs, *(more if self.subjects else ())}
            if unknown := sorted(set(_PLACEHOLDER.findall(text)) - allowed):
                raise ValueError(f"{field}: {{{unknown[0]}}} cannot be filled in here")
        each = sum(angle.is_for_each for angle in self.angles)
        if self.subjects and not 0 < each <= (most := (MAX_QUESTIONS - 16) // MAX_SUBJECTS):
            raise ValueError(f"angles: from 1 to {most} must have {{subject}} in their question")
        if self.sections:
            Layout.check(self.sections)
        return self

    def _templates(self) -> Iterator[tuple[str, str, tuple[str, ...]]]:
        """Each text with its field, and the placeholders that only it may use."""
        found = self.subjects.discover if self.subjects else None
        for n, angle in enumerate(self.angles):
            own = ("subject",) if angle.is_for_each else ()
            yield f"angles.{n}", " ".join([angle.name, angle.question, *angle.queries]), own
        for n, angle in enumerate(found.angles if found else ()):
            text = " ".join([angle.name, angle.question, *angle.queries])
            yield f"subjects.discover.angles.{n}", text, ()
        if self.subjects:
            yield "subjects", f"{self.subjects.first} {found.task if found else ''}", ()
        for n, section in enumerate(self.sections):
            yield f"sections.{n}", f"{section.title} {section.task}", ()

    def check_inputs(self, given: Mapping[str, str]) -> None:
        if unknown := sorted(given.keys() - self.inputs.keys()):
            known = ", ".join(self.inputs) or "none"
            raise ValueError(f"inputs: {unknown[0][:40]!r} is unknown; the playbook takes {known}")
        for name, declared in self.inputs.items():
            if declared.required and not given.get(name):
                raise ValueError(f"inputs: the playbook needs {name}")
        listed = self.listed_subjects(given)
        if len(listed) >= MAX_SUBJECTS:
            raise ValueError(f"inputs: more subjects than the limit of {MAX_SUBJECTS - 1}")
        if self.subjects and not (listed or self.subjects.first or self.subjects.discover):
            raise ValueError(f"inputs: the playbook needs {self.subjects.input}")

    def listed_subjects(self, given: Mapping[str, str]) -> tuple[str, ...]:
        listed = self.fill(f"{{{self.subjects.input}}}", "", given) if self.subjects else ""
        return tuple(dict.fromkeys(filter(None, map(str.strip, listed.split(",")))))

    def fill(self, template: str, topic: str, given: Mapping[str, str], subject: str = "") -> str:
        values = {name: given.get(name) or one.default for name, one in self.inputs.items()}
        values |= {"topic": topic, "subject": subject}
        return " ".join(_PLACEHOLDER.sub(lambda match: values[match[1]], template).split())

    def layout(self, topic: str, given: Mapping[str, str], subjects: Sequence[str]) -> Layout:
        def filled(section: SectionPlan) -> SectionPlan:
            rows = (subjects if row == ALL_SUBJECTS else [row] for row in section.rows)
            return section.model_copy(
                update={
                    "title": self.fill(section.title, topic, given),
                    "task": self.fill(section.task, topic, given),
                    "rows": tuple(row for some in rows for row in some),
                }
            )

        return Layout.model_construct(sections=tuple(map(filled, self.sections)))


def built_in(value: Any) -> Any:
    """The definition of a built-in playbook, for its name."""
    if not isinstance(value, str):
        return value
    files = {path.stem: path for path in _BUILT_IN.glob("*.toml")}
    if value not in files:
        raise ValueError(f"{value[:40]!r} is not built in; those that are: {', '.join(files)}")
    return tomllib.loads(files[value].read_text("utf-8"))
