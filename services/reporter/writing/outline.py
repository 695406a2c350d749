"""Gives each quote to one part of the body."""

from collections.abc import Sequence

from briefwire.errors import Failure
from briefwire.llm.client import ModelClient, Prompt, in_halves
from briefwire.schemas.layout import Layout, SectionPlan
from briefwire.services.reporter.research import Quote
from briefwire.services.reporter.wording import Wording
from briefwire.services.reporter.writing import prompts
from briefwire.services.reporter.writing.calls import ask
from briefwire.services.reporter.writing.desk import Desk, defused, tagged
from briefwire.services.reporter.writing.drafts import Part
from briefwire.services.reporter.writing.lines import cited_ids, label
from briefwire.services.reporter.writing.replies import BriefingOutline, OutlineGroup

_GIST_TOKENS = 36


def plain_outline(desk: Desk, layout: Layout, quotes: Sequence[Quote]) -> list[Part]:
    """One part for each sub-question, or playbook's subject, that has evidence, in plan order."""
    section = next((section for section in layout.sections if section.by_question), None)
    if section is None:
        return []
    wording = Wording(desk.research, list(desk.quotes.values()))
    headings = {q.id: q.subject or wording.heading(q) for q in desk.research.plan.questions}
    groups: dict[str, list[Quote]] = {heading: [] for heading in headings.values()}
    general: list[Quote] = []
    for quote in quotes:
        groups.get(headings.get(quote.finding.question, ""), general).append(quote)
    if general:
        groups.setdefault(general[0].source.title, []).extend(general)
    return [Part(section, heading, tuple(found)) for heading, found in groups.items() if found]


async def model_outline(
    desk: Desk, layout: Layout, quotes: Sequence[Quote], client: ModelClient
) -> list[Part]:
    """The parts of the sections that draw on the outline. It may leave quotes out."""
    sections = layout.drawing_on("outline")
    groups: list[OutlineGroup] = []

    async def sort(step: str, some: Sequence[Quote]) -> None:
        prompt = Prompt(prompts.OUTLINE, _material(desk, sections, some))
        reply = await ask(client, step, "small", prompt, BriefingOutline, 300 + 10 * len(some))
        groups.extend(reply.groups)

    if not sections:
        return []
    await in_halves("outline", quotes, sort)
    parts = _parts(desk, sections, quotes, groups)
    placed = sum(len(part.quotes) for part in parts)
    if placed * 2 < len(quotes) and not any(s.by_question for s in layout.sections):
        raise Failure(f"the model placed only {placed} of {len(quotes)} findings")
    return parts


def _material(desk: Desk, sections: list[SectionPlan], quotes: Sequence[Quote]) -> str:
    listed = [
        f"Section {n}: {s.title}. {s.task}" + (f" Headings: {s.heading}." if s.heading else "")
        for n, s in enumerate(sections, 1)
    ]
    lines: dict[str, list[str]] = {}
    for quote in quotes:
        gist = defused(quote.finding.claim or quote.text, _GIST_TOKENS)
        title = f"Source: {defused(quote.source.title, 16)}"
        lines.setdefault(quote.source.id, [title]).append(f"[{quote.id}] {gist}")
    return "\n".join([desk.brief(), *listed, tagged("evidence", map("\n".join, lines.values()))])


def _parts(
    desk: Desk, sections: list[SectionPlan], quotes: Sequence[Quote], groups: list[OutlineGroup]
) -> list[Part]:
    unplaced = {quote.id: quote for quote in quotes}
    parts = []
    for n, section in enumerate(sections, 1):
        placed: dict[str, list[Quote]] = {}
        for group in (group for group in groups if group.section == n):
            if found := [unplaced.pop(name) for name in cited_ids(group.cites, unplaced)]:
                heading = label(desk, group.heading, [quote.id for quote in found])
                heading = (heading or found[0].source.title) if section.heading else ""
                placed.setdefault(heading, []).extend(found)
        parts += [Part(section, heading, tuple(found)) for heading, found in placed.items()]
    return parts
