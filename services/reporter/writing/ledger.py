"""Decides what becomes of each line, and counts it."""

from collections.abc import Sequence

from briefwire.checking.literals import letters
from briefwire.schemas.briefing import Check, Statement, Tally
from briefwire.services.reporter.writing.desk import Desk
from briefwire.services.reporter.writing.drafts import Line
from briefwire.text.overlap import repeats


class Ledger:
    """The one place where statements are made, so none is unapproved and none appears twice."""

    def __init__(self, desk: Desk, lines: Sequence[Line]) -> None:
        """Of two approved lines that say the same, the earlier in `lines` is kept."""
        self._desk = desk
        self._lines = lines
        self.statements: dict[str, Statement] = {}
        self._quoted: set[str] = set()
        self._replaced = 0
        self._kept: list[Line] = []
        self._wordings: set[tuple[str, str]] = set()
        for line in lines:
            if line.approved and not self._is_repeat(line):
                self._kept.append(line)
                self._wordings.add(_wording(line))
        self._published: list[Line] = []

    @property
    def tally(self) -> Tally:
        return Tally(
            drafted=len(self._lines),
            rewritten=sum(line.rewritten for line in self._published),
            replaced=self._replaced,
            dropped=len(self._lines) - len(self._published) - self._replaced,
        )

    def _is_cited(self, name: str) -> bool:
        return any(name in line.cites for line in self._kept)

    def publish(self, line: Line) -> tuple[str, ...]:
        """The id of the line's statement; none if it failed or was said before."""
        if line not in self._kept:
            return ()
        self._published.append(line)
        return (self._add(line.text, line.cites, line.check, line.working),)

    def replace(self, line: Line, *, needed: bool = False) -> tuple[str, ...]:
        """The id of the quote that a failed line gives way to.

        There is none if other statements cite the evidence, unless the line is `needed`, as a
        step of a procedure is.
        """
        spare = (name for name in line.cites if needed or not self._is_cited(name))
        quoted = () if line.approved else self.quote(next(filter(self.can_quote, spare), ""))
        self._replaced += len(quoted)
        return quoted

    def can_quote(self, name: str) -> bool:
        """Whether the quote's words are not in the document yet."""
        quote = self._desk.quotes.get(name)
        if quote is None or name in self._quoted:
            return False
        return (letters(quote.text), "") not in self._wordings

    def quote(self, name: str) -> tuple[str, ...]:
        """The id of a statement in the quote's own words; none if there is one already."""
        if not self.can_quote(name):
            return ()
        self._quoted.add(name)
        return (self._add(self._desk.quotes[name].text, (name,), "quoted"),)

    def _add(
        self, text: str, cites: tuple[str, ...], check: Check, working: tuple[str, ...] = ()
    ) -> str:
        name = f"s{len(self.statements) + 1}"
        self.statements[name] = Statement(
            id=name, text=text, evidence=cites, check=check, working=working
        )
        return name

    def _is_repeat(self, line: Line) -> bool:
        if _wording(line) in self._wordings:
            return True
        # Quotes do not repeat one another, so a rewording shares evidence with its original.
        related = (o for o in self._kept if not o.cell and not {*o.cites}.isdisjoint(line.cites))
        return not line.cell and any(repeats(line.text, other.text) for other in related)


def _wording(line: Line) -> tuple[str, str]:
    """The same words in another cell of a table are another statement."""
    return letters(line.text), line.implies if line.cell else ""
