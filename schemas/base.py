"""What every stored record, and every event, is built on."""

from datetime import UTC, datetime
from typing import ClassVar

from pydantic import BaseModel, ConfigDict, Field

WHOLE = "_"
"""The part of an event that a run or a round has only one of."""


class Record(BaseModel):
    """Something sent or stored. Readers ignore unknown fields, so adding one breaks nobody."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)


class Event(Record):
    """A fact in a run's log, written once under its name, round and part."""

    name: ClassVar[str]
    kinds: ClassVar[dict[str, type["Event"]]] = {}

    version: int = 1
    """Raised only by a change that an older worker would misread."""
    run: str = ""
    round: int = 0
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: object) -> None:
        Event.kinds[cls.name] = cls

    @property
    def part(self) -> str:
        return WHOLE
