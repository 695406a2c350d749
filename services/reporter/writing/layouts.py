"""The layout that a briefing is written in: its category's, or its playbook's."""

import tomllib
from functools import cache
from pathlib import Path

from briefwire.schemas.fields import Category
from briefwire.schemas.layout import Layout
from briefwire.services.reporter.research import Research


def layout_for(research: Research) -> Layout:
    request, plan = research.request, research.plan
    if not (request.playbook and request.playbook.sections):
        return layout_of(plan.category)
    return request.playbook.layout(request.topic, request.inputs, plan.subjects)


@cache
def layout_of(category: Category) -> Layout:
    layouts = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text("utf-8"))
    return Layout.model_validate(layouts[category])


def with_questions(layout: Layout) -> Layout:
    """The layout, with a place for evidence that no outline has sorted."""
    sections = layout.sections
    if any(section.by_question for section in sections):
        return layout
    at = sections.index(layout.drawing_on("outline")[-1]) + 1
    spare = layout_of("landscape").drawing_on("questions")
    return layout.model_copy(update={"sections": (*sections[:at], *spare, *sections[at:])})
