"""Reuses the last briefing's prose when all that it cites still stands."""

from collections.abc import Sequence

from briefwire.schemas.briefing import Briefing, Statement
from briefwire.services.reporter.dossier import Body, Exhibit
from briefwire.text.editions import gist


def cited_again(briefing: Briefing, exhibits: Sequence[Exhibit]) -> dict[str, Exhibit]:
    """By the id that the last briefing cited it under, each quote that is an exhibit again."""
    now = {(exhibit.source.id, gist(exhibit.quote)): exhibit for exhibit in exhibits}
    found = ((e.id, now.get((e.source, gist(e.quote)))) for e in briefing.evidence)
    return {id: exhibit for id, exhibit in found if exhibit}


def carried_body(briefing: Briefing, exhibits: Sequence[Exhibit]) -> Body | None:
    cited = cited_again(briefing, exhibits)
    is_prose = briefing.statements and not briefing.quotes_only
    if not is_prose or briefing.status != "complete" or len(cited) < len(briefing.evidence):
        return None

    def moved(statement: Statement) -> Statement:
        evidence = [cited[id] for id in statement.evidence]
        text = evidence[0].quote if statement.check == "quoted" else statement.text
        return statement.model_copy(
            update={"text": text, "evidence": tuple(e.id for e in evidence)}
        )

    return Body(
        sections=briefing.sections,
        statements=tuple(map(moved, briefing.statements)),
        offered=frozenset(exhibit.id for exhibit in cited.values()),
    )
