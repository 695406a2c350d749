"""Keeps a finding only where it is about its sub-question's subject, and from its period."""

from datetime import date

from briefwire.schemas.findings import Extraction, Finding
from briefwire.schemas.pages import Hit, Page
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.text.names import mentions
from briefwire.text.terms import terms

_LONGEST_HEADING = 60


def narrowed(plan: Plan, page: Page, hit: Hit, today: date) -> Plan:
    """The sub-questions that this page can bear on at all."""
    named = set(mentions(f"{hit.url} {hit.title} {page.title} {page.text}", plan.subjects))
    published = page.published or hit.published

    def can_bear(question: SubQuestion) -> bool:
        too_old = question.recency and published and (today - published).days > question.recency
        return not too_old and (not question.subject or question.subject in named)

    return plan.model_copy(update={"questions": tuple(filter(can_bear, plan.questions))})


def attributed(extraction: Extraction, plan: Plan, page: Page) -> Extraction:
    """Ranking cannot tell "Acme pricing" from "Acme features" or from "Dunlin pricing".

    A quote is about the subject that was last named, and the angle whose words it has most of.
    """
    if not plan.subjects:
        return extraction
    by_id = {question.id: question for question in plan.questions}

    def moved(finding: Finding) -> Finding | None:
        question = by_id.get(finding.question)
        if question is None or not question.subject:
            return finding
        inside = mentions(page.text[finding.start : finding.end], plan.subjects)
        before = mentions(f"{page.title} {page.text[: finding.start]}", plan.subjects)
        subject = next(iter(inside or before[-1:]), "")
        angles = [q for q in plan.questions if subject and q.subject == subject]
        for text in (page.text[finding.start : finding.end], _heading_above(page, finding.start)):
            shares = {q.id: _angle_words(q, text, plan.language) for q in angles}
            if any(shares.values()):
                return finding.model_copy(update={"question": max(shares, key=shares.__getitem__)})
        return None

    return extraction.model_copy(
        update={"findings": tuple(filter(None, map(moved, extraction.findings)))}
    )


def _angle_words(question: SubQuestion, text: str, language: str) -> int:
    own = set(terms(" ".join([question.text, *question.terms]), language))
    return len((own - set(terms(question.subject, language))) & set(terms(text, language)))


def _heading_above(page: Page, position: int) -> str:
    lines = reversed(page.text[:position].splitlines())
    short = (
        line for line in lines if len(line) < _LONGEST_HEADING and not line.endswith((".", " "))
    )
    return next(short, page.title)
