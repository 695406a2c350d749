"""What the HTML and the Markdown both say, worked out once so that they cannot disagree."""

from collections import Counter
from typing import NamedTuple, get_args

from briefwire.export.bibliography import Bibliography, Citation, look_up
from briefwire.export.changes import shown_changes
from briefwire.export.excerpts import headline
from briefwire.export.labels import Labels
from briefwire.export.numbers import cost, duration, percent
from briefwire.schemas.briefing import (
    Briefing,
    Check,
    Gap,
    Statement,
    StatementIds,
    Table,
    statement_ids,
)
from briefwire.schemas.page import Search
from briefwire.text.characters import one_line


class Figure(NamedTuple):
    name: str
    value: str


class Count(NamedTuple):
    name: str
    value: int


class Notice(NamedTuple):
    kind: str
    reasons: tuple[str, ...]


class View:
    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self.label = Labels.nearest(briefing.language)
        self.title = headline(briefing.topic)
        self.title_is_whole = self.title == one_line(briefing.topic)
        held = {statement.id: statement for statement in briefing.statements}
        self.statements = {
            key: look_up(held, key, "statement")
            for section in briefing.sections
            for block in section.blocks
            for key in statement_ids(block)
        }
        cited = (key for statement in self.statements.values() for key in statement.evidence)
        self.sources = Bibliography(briefing, cited, self.label)
        self.changes = shown_changes(briefing.changes, self.sources.references)

    def citations(self, statement: Statement) -> list[Citation]:
        return [self.sources.citations[key] for key in dict.fromkeys(statement.evidence)]

    def grid(self, table: Table) -> tuple[list[str], list[tuple[str, list[StatementIds]]]]:
        """Headings and rows of one width: no cell is lost, and a missing one is unknown."""
        width = max([len(table.columns), *(len(row.cells) for row in table.rows)])
        rows = [(row.label, [*row.cells, *[()] * (width - len(row.cells))]) for row in table.rows]
        return [*table.columns, *[""] * (width - len(table.columns))], rows

    @property
    def dateline(self) -> list[str]:
        briefing, label = self.briefing, self.label
        window = [label("recency", n=briefing.recency_days)] if briefing.recency_days else []
        return [label(f"category_{briefing.category}"), label.date(briefing.date), *window]

    @property
    def notices(self) -> list[Notice]:
        briefing = self.briefing
        kinds: list[str] = [] if briefing.status == "complete" else [briefing.status]
        if briefing.quotes_only and self.statements:
            kinds.append("quotes_only")
        setbacks = tuple(dict.fromkeys(briefing.process.setbacks))
        if setbacks and not kinds:
            kinds.append("partial")
        return [Notice(kind, () if index else setbacks) for index, kind in enumerate(kinds)]

    @property
    def changes_title(self) -> str:
        """Empty unless the briefing is a refresh."""
        if since := self.briefing.changed_since:
            return self.label("changed_since", date=self.label.date(since))
        return self.label("changes") if self.changes else ""

    @property
    def changes_notes(self) -> list[str]:
        """Only a whole run can say that nothing changed, and only of what it could recheck."""
        notes = []
        if not self.changes:
            whole = self.briefing.status == "complete"
            notes.append(self.label("nothing_changed" if whole else "no_change_seen"))
        if unchecked := sum(gap.kind == "not_rechecked" for gap in self.briefing.gaps):
            notes.append(self.label("some_not_rechecked", n=unchecked))
        return notes

    @property
    def closing_sections(self) -> list[str]:
        briefing = self.briefing
        has_content = {
            "tried": not self.statements,
            "gaps": self.statements or briefing.gaps,
            "assessment": self.statements or briefing.confidence or briefing.source_quality,
            "sources": self.sources.references,
            "run": True,
            "review": briefing.process.review,
        }
        return [name for name, content in has_content.items() if content]

    @property
    def gaps(self) -> dict[str, list[Gap]]:
        kinds = get_args(Gap.model_fields["kind"].annotation)
        groups = {k: [gap for gap in self.briefing.gaps if gap.kind == k] for k in kinds}
        return {kind: gaps for kind, gaps in groups.items() if gaps}

    @property
    def checks(self) -> dict[str, int]:
        counts = Counter(statement.check for statement in self.statements.values())
        return {check: counts[check] for check in get_args(Check) if counts[check]}

    def share(self, check: str) -> str:
        return percent(self.checks.get(check, 0) / len(self.statements))

    @property
    def key_figures(self) -> list[Figure]:
        briefing, label = self.briefing, self.label
        if not self.statements:
            return self.run_figures[:3]
        figures = [
            Figure(label("sources_cited"), label.number(len(self.sources.cited))),
            Figure(label("statements"), label.number(len(self.statements))),
        ]
        if not briefing.quotes_only:
            figures.append(Figure(label("check_analysis"), self.share("analysis")))
        if briefing.coverage:
            covered = sum(question.covered for question in briefing.coverage)
            figures.append(
                Figure(label("questions_covered"), f"{covered}/{len(briefing.coverage)}")
            )
        if briefing.confidence:
            figures.append(Figure(label("confidence"), label(f"level_{briefing.confidence.level}")))
        return figures

    @property
    def run_figures(self) -> list[Figure]:
        process, usage, label = self.briefing.process, self.briefing.usage, self.label
        return [
            Figure(label("rounds"), label.number(process.rounds)),
            Figure(label("queries"), label.number(len(process.searches))),
            Figure(label("pages_read"), label.number(process.pages_read)),
            Figure(label("time"), duration(process.seconds, label)),
            Figure(label("model_calls"), label.number(usage.model_calls)),
            Figure(label("tokens"), label.number(usage.tokens)),
            Figure(label("cost"), cost(usage.cost_usd, label)),
        ]

    @property
    def run_facts(self) -> list[Figure]:
        process, usage, label = self.briefing.process, self.briefing.usage, self.label
        split = label("token_split", read=usage.prompt_tokens, written=usage.completion_tokens)
        models = ", ".join(f"{name} ({tier})" for tier, name in process.models.items())
        facts = [
            Figure(label("stopped_because"), process.stopped_because),
            Figure(label("models"), models),
            Figure(label("tokens"), split if usage.tokens else ""),
        ]
        return [fact for fact in facts if fact.value]

    @property
    def tallies(self) -> dict[str, list[Count]]:
        """Where the findings and the drafted statements went, if there were any."""
        process = self.briefing.process
        tallies = {"findings": process.findings, "drafts": process.statements}
        return {
            self.label(title): [Count(self.label(f"{title}_{name}"), n) for name, n in tally]
            for title, tally in tallies.items()
            if any(n for _, n in tally)
        }

    def outcome(self, search: Search) -> str:
        if search.outcome == "found":
            return self.label("hits", n=search.hits)
        return self.label(f"gap_{search.outcome}")
