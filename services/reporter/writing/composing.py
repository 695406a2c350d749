"""Makes the document from the drafts, once every line has had its checks."""

from collections.abc import Iterator, Sequence

from briefwire.errors import Failure
from briefwire.ranking.interleave import interleaved
from briefwire.schemas.briefing import (
    Block,
    Contrast,
    Excerpt,
    Heading,
    Items,
    Paragraph,
    Row,
    Section,
    Table,
    Verdict,
)
from briefwire.schemas.layout import Layout, SectionPlan
from briefwire.schemas.setback import Setback
from briefwire.services.reporter.research import Body, Quote, by_question
from briefwire.services.reporter.writing.desk import Desk
from briefwire.services.reporter.writing.drafts import Draft, Piece
from briefwire.services.reporter.writing.headings import Headings
from briefwire.services.reporter.writing.ledger import Ledger

_QUOTES_FOR_A_CLOSING_SECTION = 3
_LONGEST_TOPIC_SHOWN = 300


class Composer:
    def __init__(
        self, desk: Desk, layout: Layout, headings: Headings, drafts: Sequence[Draft]
    ) -> None:
        """`drafts` has the body first: where it and a closing section repeat, the body stays."""
        self._desk = desk
        self._layout = layout
        self._headings = headings
        self._drafts = drafts
        self._ledger = Ledger(desk, [line for draft in drafts for line in draft.lines])
        self._offered: list[Quote] = [e for draft in drafts for e in draft.part.quotes]
        self._contrasts: list[Block] = []

    def body(self) -> Body:
        written = [(draft, self._blocks(draft)) for draft in self._drafts]
        setbacks = (self._setback(draft, draft.failure) for draft in self._drafts if draft.failure)
        return Body(
            sections=tuple(
                s for plan in self._layout.sections for s in self._sections(plan, written)
            ),
            statements=tuple(self._ledger.statements.values()),
            offered=frozenset(quote.id for quote in self._offered),
            tally=self._ledger.tally,
            setbacks=tuple(dict.fromkeys(setbacks)),
        )

    def _setback(self, draft: Draft, failure: Failure) -> Setback:
        title = self._headings[draft.part.section.title]
        return Setback.of(failure, f'"{title}" fell back to quotes, in whole or in part: {failure}')

    def _sections(
        self, plan: SectionPlan, written: list[tuple[Draft, list[Block]]]
    ) -> Iterator[Section]:
        """A section with nothing to show is left out."""
        under: dict[str, list[Block]] = {}
        for draft, blocks in written:
            if draft.part.section == plan and blocks:
                under.setdefault(self._headings[draft.part.heading], []).extend(blocks)
        if plan.draws_on == "each_question":
            yield from (Section(title=title, blocks=tuple(found)) for title, found in under.items())
            return
        shown = list(self._contrasts) if plan.draws_on == "disagreements" else []
        topic = self._desk.research.request.topic
        if plan.shows_topic and len(topic) <= _LONGEST_TOPIC_SHOWN:
            shown.append(Heading(text=topic))
        for heading, blocks in under.items():
            shown += [Heading(text=heading), *blocks] if heading else blocks
        if shown:
            yield Section(title=self._headings[plan.title], blocks=tuple(shown))

    def _blocks(self, draft: Draft) -> list[Block]:
        blocks = [block for piece in draft.pieces for block in self._piece(draft, piece)]
        if draft.part.forms == ("verdict",) and not draft.pieces:
            blocks.append(Verdict(ruling="inconclusive", statements=()))
        if not any(line.approved for line in draft.lines) and (draft.failure or not blocks):
            blocks += self._quotes_for(draft)
        return blocks

    def _quotes_for(self, draft: Draft) -> list[Block]:
        best = interleaved(by_question(self._offered))
        spare = [quote for quote in best if self._ledger.can_quote(quote.id)]
        quotes = draft.part.quotes or spare[:_QUOTES_FOR_A_CLOSING_SECTION]
        return [Excerpt(statement=s) for quote in quotes for s in self._ledger.quote(quote.id)]

    def _piece(self, draft: Draft, piece: Piece) -> list[Block]:
        ledger = self._ledger
        match piece.form:
            case "code":
                quoted = (s for name in piece.quotes for s in ledger.quote(name))
                return [Excerpt(kind="code", statement=statement) for statement in quoted]
            case "list" | "steps":
                needed = piece.form == "steps" and not draft.part.section.analysis
                items = (ledger.publish(n) or ledger.replace(n, needed=needed) for n in piece.lines)
                kept = tuple(filter(None, items))
                return [Items(kind=piece.form, items=kept)] if kept else []
            case "table":
                return self._table(draft.part.section, piece)
            case "verdict":
                reasons = tuple(s for line in piece.lines for s in ledger.publish(line))
                stands = reasons and all(line.approved for line in piece.lines)
                return [
                    Verdict(ruling=piece.ruling if stands else "inconclusive", statements=reasons)
                ]
            case "conflict" if piece.lines[0].approved and all(map(ledger.can_quote, piece.quotes)):
                return self._contrast(piece)
        return self._paragraphs(piece)

    def _paragraphs(self, piece: Piece) -> list[Block]:
        """A quote that takes a line's place is set apart, as it will not read on from the prose."""
        blocks: list[Block] = []
        run: list[str] = []
        for line in piece.lines:
            run += self._ledger.publish(line)
            for quoted in self._ledger.replace(line):
                blocks += [Paragraph(statements=tuple(run))] if run else []
                blocks.append(Excerpt(statement=quoted))
                run = []
        return [*blocks, Paragraph(statements=tuple(run))] if run else blocks

    def _contrast(self, piece: Piece) -> list[Block]:
        said = tuple(s for line in piece.lines for s in self._ledger.publish(line))
        (first,), (second,) = map(self._ledger.quote, piece.quotes)
        contrast = Contrast(sides=(first, second), statements=said)
        if not self._layout.drawing_on("disagreements"):
            return [contrast]
        self._contrasts.append(contrast)
        return []

    def _table(self, plan: SectionPlan, piece: Piece) -> list[Block]:
        """A cell that failed is unknown; a chosen row or column with no cell left is not shown."""
        cells: dict[tuple[str, str], tuple[str, ...]] = {}
        for line in piece.lines:
            if line.cell and (published := self._ledger.publish(line)):
                cells[line.cell] = cells.get(line.cell, ()) + published
        columns = plan.columns or tuple(dict.fromkeys(column for _, column in cells))
        rows = tuple(
            Row(label=row, cells=tuple(cells.get((row, column), ()) for column in columns))
            for row in plan.rows or dict.fromkeys(row for row, _ in cells)
        )
        titles = tuple(self._headings[column] for column in columns)
        return [Table(columns=titles, rows=rows)] if cells else []
