"""Asks the writer for the parts of one call."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from briefwire.errors import BudgetSpent, Failure, Refused, TooLarge
from briefwire.llm.client import ModelClient, Prompt, Reply
from briefwire.services.reporter.writing import prompts
from briefwire.services.reporter.writing.calls import ask
from briefwire.services.reporter.writing.desk import Desk, defused, tagged
from briefwire.services.reporter.writing.drafts import Draft, Note, Part, Piece
from briefwire.services.reporter.writing.lines import check_in_code
from briefwire.services.reporter.writing.pieces import prose_piece, table_piece, verdict_piece
from briefwire.services.reporter.writing.replies import SectionDraft, TableDraft, VerdictDraft
from briefwire.services.reporter.writing.sizing import reply_tokens
from briefwire.text.tokens import count_tokens

_FEWEST_NOTE_TOKENS = 50


@dataclass(frozen=True)
class Commission:
    """What one call is to write: parts of the body, or closing parts from notes on the body."""

    step: str
    parts: Sequence[Part]
    others: Sequence[str] = ()
    """The headings of the whole body, so that writers who work side by side keep to their own."""
    notes: Sequence[Note] = ()
    note_tokens: int = 0

    def smaller(self) -> list["Commission"]:
        """The same work in smaller calls; none if it cannot shrink."""
        part, middle = self.parts[0], len(self.parts) // 2
        shorter, cut = replace(part, words=part.words // 2), len(part.quotes) // 2
        if middle:
            halves = [self.parts[:middle], self.parts[middle:]]
        elif cut:
            second = replace(shorter, quotes=part.quotes[cut:], continues=True)
            halves = [[replace(shorter, quotes=part.quotes[:cut])], [second]]
        elif self.note_tokens >= 2 * _FEWEST_NOTE_TOKENS:
            tokens = self.note_tokens // 2
            return [replace(self, step=f"{self.step}a", parts=[shorter], note_tokens=tokens)]
        else:
            return []
        return [
            replace(self, step=self.step + x, parts=h) for x, h in zip("ab", halves, strict=True)
        ]


async def draft(desk: Desk, commission: Commission, client: ModelClient) -> list[Draft]:
    """The parts, checked in code. One that cannot be written comes back with its failure."""
    try:
        drafts = await _ask_for(desk, commission, client)
    except Refused:
        raise
    except Failure as failure:
        shared = len({part.section for part in commission.parts}) > 1
        divide = isinstance(failure, TooLarge) or (shared and not isinstance(failure, BudgetSpent))
        if divide and (smaller := commission.smaller()):
            return [found for each in smaller for found in await draft(desk, each, client)]
        return [Draft(part, failure=failure) for part in commission.parts]
    for found in drafts:
        if not found.pieces:
            found.failure = Failure("the model wrote nothing")
        for line in found.lines:
            if found.part.section.analysis:
                line.check = "analysis"
            check_in_code(desk, line, commission.notes)
    return drafts


async def _ask_for(desk: Desk, commission: Commission, client: ModelClient) -> list[Draft]:
    parts, notes = commission.parts, _leading(commission.notes, commission.note_tokens)
    shown = [quote.id for part in parts for quote in part.quotes]
    data = _body(notes) if notes else _background(desk, commission) + desk.evidence(shown)
    shown += [name for note in notes for name in note.cites]
    material = "\n".join([desk.brief(), data, *_tasks(desk, parts)])
    room = reply_tokens(sum(part.words for part in parts), desk.language)

    async def answer(instructions: str, reply: type[Reply]) -> Reply:
        return await ask(
            client, commission.step, "large", Prompt(instructions, material), reply, room
        )

    pieces: list[Piece]
    if parts[0].forms == ("table",):
        pieces = table_piece(desk, parts[0], await answer(prompts.TABLE, TableDraft), shown)
    elif parts[0].forms == ("verdict",):
        pieces = verdict_piece(desk, await answer(prompts.VERDICT, VerdictDraft), shown)
    else:
        reply = await answer(prompts.CLOSING if notes else prompts.SECTION, SectionDraft)
        return _prose(parts, reply, shown)
    return [Draft(parts[0], pieces)]


def _prose(parts: Sequence[Part], reply: SectionDraft, shown: Collection[str]) -> list[Draft]:
    drafts = [Draft(part) for part in parts]
    # Some models count from zero.
    first = min([1, *(block.part for block in reply.blocks)])
    for block in reply.blocks:
        home = drafts[min(block.part - first, len(drafts) - 1)]
        home.pieces += prose_piece(home.part, block, shown)
    return drafts


def _tasks(desk: Desk, parts: Sequence[Part]) -> list[str]:
    lines, section = [], None
    for n, part in enumerate(parts, 1):
        if part.section != section:
            section = part.section
            forms = ", ".join([*part.forms, "conflict"] if part.quotes else part.forms)
            lines.append(f"Section: {section.title}. {section.task} Forms: {forms}.")
        if part.forms == ("table",) and part.section.columns:
            lines.append(f"Columns: {' | '.join(part.section.columns)}")
        if part.forms == ("table",) and part.section.rows:
            lines.append(f"Rows: {' | '.join(part.section.rows)}")
        ids = " ".join(quote.id for quote in part.quotes)
        heading = f": {defused(part.heading, desk.room // 3)}" if part.heading else ""
        heading += f" {prompts.CONTINUES}" if part.continues else ""
        lines.append(
            f"Part {n}, about {part.words} words{f' from [{ids}]' if ids else ''}{heading}"
        )
    return lines


def _background(desk: Desk, commission: Commission) -> str:
    mine = {part.heading or part.section.title for part in commission.parts}
    others = "; ".join(defused(heading, 9) for heading in commission.others if heading not in mine)
    lines = [f"Others are writing: {defused(others, desk.room // 3)}"] if others else []
    if summary := defused(desk.research.summary, desk.room // 3):
        lines.append(f"The picture so far, which is not evidence: {summary}")
    return tagged("notes", lines) + "\n" if lines else ""


def _leading(notes: Sequence[Note], tokens: int) -> list[Note]:
    """As many notes as fit, in reading order: every part's first, then every part's second."""
    kept = set()
    for note in sorted(notes, key=lambda note: note.rank):
        if tokens > 0:
            kept.add(note)
            tokens -= count_tokens(note.text) + 3 * len(note.cites) + (0 if note.rank else 12)
    return [note for note in notes if note in kept]


def _body(notes: Sequence[Note]) -> str:
    lines, under = [], ""
    for note in notes:
        if note.under != under:
            under = note.under
            lines.append(f"On: {defused(under, 20)}")
        lines.append(f"[{' '.join(note.cites)}] {defused(note.text, 250)}")
    return tagged("body", lines)
