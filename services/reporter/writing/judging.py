"""The judge, and the one rewrite that a failed line gets."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass

from briefwire.checking.statements import faults
from briefwire.errors import Failure, Refused
from briefwire.llm.client import ModelClient, Prompt, in_halves
from briefwire.services.reporter.writing import prompts
from briefwire.services.reporter.writing.calls import ask
from briefwire.services.reporter.writing.desk import Desk, defused, tagged
from briefwire.services.reporter.writing.drafts import Draft, Line, Note
from briefwire.services.reporter.writing.lines import (
    MOST_CHARACTERS,
    MOST_CITES,
    check_in_code,
    cited_ids,
    tidy,
    working_from,
)
from briefwire.services.reporter.writing.replies import (
    StatementRewrite,
    StatementRewrites,
    StatementRulings,
)
from briefwire.services.reporter.writing.sizing import ruling_tokens
from briefwire.text.tokens import count_tokens

# No character counts as more than two tokens, so the judge sees a passed line whole.
_WHOLE = 2 * MOST_CHARACTERS


@dataclass(frozen=True)
class Hearing:
    """Of the drafts of one call. If a model fails, the lines that wait on it stay unapproved."""

    desk: Desk
    step: str
    drafts: Sequence[Draft]
    body: Sequence[Note] = ()

    @property
    def is_open(self) -> bool:
        return bool(self._open_lines())

    async def judge(self, client: ModelClient, suffix: str = "") -> None:
        """Have the judge rule on every line that passed in code and has no ruling yet."""
        waiting = [line for line in self._open_lines() if not line.fault]
        await self._work(f"judge-{self.step}{suffix}", waiting, self._rule, client)

    async def settle(self, client: ModelClient) -> None:
        await self.judge(client)
        # With no evidence there is nothing to rewrite a line from.
        failed = [line for line in self._open_lines() if line.cites]
        await self._work(f"rewrite-{self.step}", failed, self._rewrite, client)
        await self.judge(client, "-again")

    def _open_lines(self) -> list[Line]:
        lines = (line for draft in self.drafts if not draft.failure for line in draft.lines)
        return [line for line in lines if not line.approved]

    async def _work(
        self,
        step: str,
        lines: list[Line],
        work: Callable[[str, Sequence[Line], ModelClient], Awaitable[None]],
        client: ModelClient,
    ) -> None:
        if not lines:
            return
        try:
            await in_halves(step, lines, lambda name, some: work(name, some, client))
        except Refused:
            raise
        except Failure as failure:
            for draft in self.drafts:
                if any(line in lines and not line.approved for line in draft.lines):
                    draft.failure = failure

    async def _rule(self, step: str, lines: Sequence[Line], client: ModelClient) -> None:
        listed = [_listed(n, line) for n, line in enumerate(lines, 1)]
        prompt = Prompt(prompts.JUDGE, self._material(lines, listed))
        reply = await ask(
            client, step, "medium", prompt, StatementRulings, ruling_tokens(len(lines))
        )
        for n, line in enumerate(lines, 1):
            rulings = [ruling for ruling in reply.rulings if _names(ruling.id, n)]
            line.approved = bool(rulings) and all(ruling.supported for ruling in rulings)
            if not line.approved:
                problems = (ruling.problem for ruling in rulings if not ruling.supported)
                line.fault = tidy(next(problems, "")) or "the evidence does not say all of it"

    async def _rewrite(self, step: str, lines: Sequence[Line], client: ModelClient) -> None:
        listed = [
            f"{_listed(n, line, self.desk.room)}\nProblem: {defused(line.fault, 60)}"
            for n, line in enumerate(lines, 1)
        ]
        prompt = Prompt(prompts.REWRITE, self._material(lines, listed))
        room = 100 + sum(50 + 2 * count_tokens(line.text[:MOST_CHARACTERS]) for line in lines)
        reply = await ask(client, step, "large", prompt, StatementRewrites, room)
        shown = {name for line in lines for name in line.cites}
        for n, line in enumerate(lines, 1):
            new = next((rewrite for rewrite in reply.rewrites if _names(rewrite.id, n)), None)
            if new is not None:
                self._take(line, new, shown)

    def _take(self, line: Line, new: StatementRewrite, shown: Collection[str]) -> None:
        before, fault = (line.text, line.cites, line.working), line.fault
        # A ruling or a conflict is about the evidence that it first cited.
        cites = () if line.implies and not line.cell else cited_ids(new.cites, shown)
        line.text, line.working = tidy(new.text), working_from(new.working)
        line.cites, line.rewritten = cites[:MOST_CITES] or line.cites, True
        check_in_code(self.desk, line, self.body)
        # Asking the judge again about the same words would only be a second throw of the dice.
        if (line.text, line.cites, line.working) == before:
            line.fault = fault

    def _material(self, lines: Sequence[Line], listed: list[str]) -> str:
        """The context of a quote is shown where a line draws on it."""
        desk = self.desk
        in_context = {
            name
            for line in lines
            if not line.fault
            and faults(line.text, desk.bare_grounds(line.cites), desk.language, line.working)
            for name in line.cites
        }
        evidence = desk.evidence((name for line in lines for name in line.cites), in_context)
        return f"{evidence}\n{tagged('statements', listed)}"


def _listed(n: int, line: Line, tokens: int = _WHOLE) -> str:
    kind = "analysis" if line.check == "analysis" else "fact"
    notes = "".join(
        f" {{{defused(note, _WHOLE)}}}" for note in (line.implies, *line.working) if note
    )
    return f"s{n} {kind} [{' '.join(line.cites)}] {defused(line.text, tokens)}{notes}"


def _names(answered: str, n: int) -> bool:
    return answered.strip().lower() in (f"s{n}", str(n))
