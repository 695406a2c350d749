"""Why a run fell short. The kind decides the advice, so that nothing searches the text."""

from typing import Literal, Self

from briefwire.errors import BudgetSpent, Failure
from briefwire.schemas.base import Record

SetbackKind = Literal["budget", "model", "evidence", "stopped"]


class Setback(Record):
    kind: SetbackKind
    text: str

    @classmethod
    def of(cls, failure: Failure, text: str) -> Self:
        """For a model's step that failed."""
        return cls(kind="budget" if isinstance(failure, BudgetSpent) else "model", text=text)


class MayFallShort(Record):
    """The part of an event that says whether its step had a setback."""

    setback: str = ""
    setback_kind: SetbackKind | None = None

    @property
    def setbacks(self) -> list[Setback]:
        # Format 1 stored no kind.
        kind = self.setback_kind or ("budget" if "budget" in self.setback.lower() else "model")
        return [Setback(kind=kind, text=self.setback)] if self.setback else []

    def with_setback(self, setback: Setback | None) -> Self:
        update = {"setback": setback.text, "setback_kind": setback.kind} if setback else {}
        return self.model_copy(update=update)
