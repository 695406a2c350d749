"""The parts that a briefing is written in: its category's, or its playbook's."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from briefwire.schemas.layout import Layout, SectionPlan
from briefwire.services.reporter.research import Research
from briefwire.services.reporter.wording import Wording
from briefwire.text.terms import primary

UNANSWERED = "What Was Found"
"""The first section's title, where it holds no answer."""

_WORDS_PER_CELL = 8


@dataclass(frozen=True)
class Part:
    """A section, or the stretch of one that is about certain sub-questions."""

    section: SectionPlan
    heading: str = ""
    questions: frozenset[str] = frozenset()

    @property
    def sums_up(self) -> bool:
        return self.section.draws_on == "body"

    @property
    def words(self) -> int:
        """For a part that sums up. The others follow their evidence."""
        section = self.section
        cells = max(len(section.rows), 4) * max(len(section.columns), 3)
        return section.words + _WORDS_PER_CELL * cells * ("table" in section.blocks)


def layout_for(research: Research) -> Layout:
    """Its first section holds the answer."""
    request, plan = research.request, research.plan
    if not (request.playbook and request.playbook.sections):
        by_angle = plan.category == "landscape" and (request.angles or request.playbook)
        return _layout("angles" if by_angle else plan.category)
    layout = request.playbook.layout(request.topic, request.inputs, plan.subjects)
    first = layout.sections[0]
    if first.draws_on == "body" and {"paragraph", "verdict"} & {*first.blocks}:
        return layout
    return layout.model_copy(update={"sections": (_layout("answer").sections[0], *layout.sections)})


@cache
def _layout(name: str) -> Layout:
    return Layout.model_validate(_table("layouts.toml")[name])


def parts_of(research: Research, layout: Layout) -> Iterator[Part]:
    wording, about = Wording(research, ()), dict[str, set[str]]()
    for question in research.plan.questions:
        about.setdefault(question.subject or wording.heading(question), set()).add(question.id)
    for section in layout.sections:
        if section.by_question:
            yield from (Part(section, heading, frozenset(ids)) for heading, ids in about.items())
        elif section.draws_on != "disagreements":
            yield Part(section)


def known_titles(language: str) -> dict[str, str]:
    return dict(_table("titles.toml").get(primary(language), {}))


def untranslated(research: Research, layout: Layout, parts: list[Part]) -> list[str]:
    """The titles that the table lacks, and the writer is to translate."""
    language, texts = primary(research.language), []
    if language != "en":
        texts += [UNANSWERED, *(text for s in layout.sections for text in (s.title, *s.columns))]
    if language != primary(research.plan.language):
        texts += [part.heading for part in parts if part.heading]
    known = known_titles(language)
    return [text for text in dict.fromkeys(texts) if text not in known]


@cache
def _table(name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
