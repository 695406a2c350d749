"""Carries a known page's findings over to what the page says now."""

from collections.abc import Iterable
from dataclasses import dataclass

from briefwire.pipeline.editions import Edition, Fate, blanked
from briefwire.pipeline.rereading import Rereading
from briefwire.ranking.question import Wanted
from briefwire.schemas.findings import Finding, Revision
from briefwire.schemas.memory import KnownPage
from briefwire.schemas.page import Page
from briefwire.schemas.plan import Plan
from briefwire.text.language import guess_language
from briefwire.text.sentences import Span, adjoined
from briefwire.text.terms import terms

LONG_ADDITION = 300


@dataclass(frozen=True)
class Recheck:
    findings: tuple[Finding, ...]
    """Those that stand or were reworded, at their new places."""
    revisions: tuple[Revision, ...] = ()
    added: tuple[Span, ...] = ()
    """Sentences that are new and worth reading."""

    def with_new(self, found: Iterable[Finding]) -> tuple[Finding, ...]:
        """Adds what was found in the added sentences."""
        fresh = (f for f in found if any(_overlap(f, span) for span in self.added))
        return (*self.findings, *fresh)


def recheck(known: KnownPage, before: Page, now: Page, plan: Plan) -> Recheck:
    if before.text == now.text:
        return Recheck(known.findings)
    old, new, rereading = Edition(before), Edition(now), Rereading(known, before, now)
    findings: list[Finding] = []
    revisions: dict[Span, Revision] = {}
    for finding in known.findings:
        fates = new.fates(old, finding.start, finding.end)
        for start, end in adjoined(now.text, sorted({f.after for f in fates if f.after})):
            findings.append(finding.model_copy(update={"start": start, "end": end}))
        for fate in fates:
            if not fate.same and known.was_cited(*fate.before):
                revision = _revision(finding, fate, before, now)
                if rereading.was_revised(revision.before, fate.after):
                    revisions.setdefault(fate.before, revision)
    added = [span for span in new.added_since(old) if not any(_overlap(f, span) for f in findings)]
    worth_reading = _may_matter(" ".join(now.text[start:end] for start, end in added), plan)
    return Recheck(
        tuple(dict.fromkeys(findings)),
        tuple(revision for _, revision in sorted(revisions.items())),
        tuple(added) if worth_reading else (),
    )


def still_said(before: Page, now: Page, cited: Iterable[tuple[int, int]]) -> Page:
    """`before`, blank but for the cited quotes and the sentences that are in `now` too."""
    if before.text == now.text:
        return now
    old, new = Edition(before), Edition(now)
    gone = set(old.added_since(new))
    return blanked(before, [*cited, *(span for span in old.spans if span not in gone)])


def _revision(finding: Finding, fate: Fate, before: Page, now: Page) -> Revision:
    after = now.text[fate.after.start : fate.after.end] if fate.after else None
    said = before.text[fate.before.start : fate.before.end]
    return Revision(question=finding.question, before=said, after=after)


def _may_matter(text: str, plan: Plan) -> bool:
    """A new advert or time stamp is short and off the subject, and not worth a call."""
    if not text:
        return False
    wanted = (Wanted.of(q.text, q.terms, plan.language).telling for q in plan.questions)
    on_topic = not frozenset().union(*wanted).isdisjoint(terms(text, plan.language))
    return on_topic or len(text) > LONG_ADDITION or guess_language(text) != plan.language


def _overlap(finding: Finding, span: Span) -> bool:
    return finding.start < span.end and span.start < finding.end
