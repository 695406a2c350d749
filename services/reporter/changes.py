"""What changed since the topic's last run, with the quote before and the quote after."""

from collections.abc import Iterator, Sequence

from briefwire.schemas.briefing import Change
from briefwire.services.reporter.comparing import Comparison
from briefwire.services.reporter.dossier import Dossier, Exhibit, ReadPage


def revised(dossier: Dossier) -> Iterator[Change]:
    for page in dossier.pages:
        for revision in page.revisions:
            kind = "withdrawn" if revision.after is None else "changed"
            yield _change(
                dossier,
                page,
                revision.question,
                kind=kind,
                before=revision.before,
                after=revision.after,
            )


def arrived(dossier: Dossier, news: Sequence[Exhibit], comparison: Comparison) -> Iterator[Change]:
    for exhibit in news:
        disputed = comparison.contradicts.get(exhibit.id)
        if disputed or exhibit.id not in comparison.retold:
            yield _change(
                dossier,
                exhibit.source,
                exhibit.finding.question,
                kind="contradicted" if disputed else "new",
                before=disputed.quote if disputed else None,
                after=exhibit.quote,
            )


def _change(dossier: Dossier, page: ReadPage, question: str, **what: str | None) -> Change:
    subject = next((q.subject for q in dossier.plan.questions if q.id == question), "")
    where = {"source": page.id, "title": page.title, "url": page.hit.url, "subject": subject}
    return Change.model_validate(where | what)
