"""Reads a writer's reply into pieces, keeping to what the layout allows. Each gives one or none."""

from collections.abc import Collection

from briefwire.schemas.layout import MOST_COLUMNS
from briefwire.services.reporter.writing.desk import Desk, defused
from briefwire.services.reporter.writing.drafts import Part, Piece
from briefwire.services.reporter.writing.lines import label, line_from, tidy
from briefwire.services.reporter.writing.replies import DraftBlock, TableDraft, VerdictDraft


def prose_piece(part: Part, block: DraftBlock, shown: Collection[str]) -> list[Piece]:
    lines = [line_from(drafted, shown) for drafted in block.lines]
    if block.form == "code":
        # Whatever the model typed is thrown away: code is only ever quoted.
        quotes = tuple(name for line in lines for name in line.cites)
        return [Piece("code", quotes=quotes)] if quotes and "code" in part.forms else []
    lines = [line for line in lines if line.text]
    if not lines:
        return []
    sides = tuple(dict.fromkeys(name for line in lines for name in line.cites))[:2]
    if block.form == "conflict" and len(sides) == 2:
        lines[0].cites = tuple(dict.fromkeys([*sides, *lines[0].cites]))
        lines[0].implies = f"{sides[0]} and {sides[1]} disagree"
        return [Piece("conflict", lines, sides)]
    prose = [form for form in part.forms if form != "code"] or ["paragraph"]
    return [Piece(next((form for form in prose if form == block.form), prose[0]), lines)]


def verdict_piece(desk: Desk, reply: VerdictDraft, shown: Collection[str]) -> list[Piece]:
    lines = [line_from(drafted, shown) for drafted in reply.lines if tidy(drafted.text)]
    if not lines:
        return []
    claim = defused(desk.research.request.topic, desk.room)
    lines[0].implies = f'the fair ruling on the claim "{claim}" is: {reply.ruling}'
    return [Piece("verdict", lines, ruling=reply.ruling)]


def table_piece(desk: Desk, part: Part, reply: TableDraft, shown: Collection[str]) -> list[Piece]:
    """A cell whose labels fail their check has no place, and is counted as dropped."""
    given = {column.casefold(): column for column in part.section.columns}
    rows = {row.casefold(): row for row in part.section.rows}
    columns, lines = dict(given), []
    for cell in (cell for cell in reply.cells if tidy(cell.text)):
        line = line_from(cell, shown)
        row = rows.get(tidy(cell.row).casefold(), "")
        if not row and not part.section.rows:
            row = label(desk, cell.row, line.cites)
        column = columns.get(tidy(cell.column).casefold(), "")
        if not column and not given and len(columns) < MOST_COLUMNS:
            column = label(desk, cell.column, line.cites)
        if row and column:
            rows[row.casefold()], columns[column.casefold()] = row, column
            line.cell, line.implies = (row, column), f"this is the {column} of {row}"
        else:
            line.cites = ()
        lines.append(line)
    return [Piece("table", lines)] if lines else []
