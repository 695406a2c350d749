"""`briefwire.<event>.<run>.<pool>.<round>.<part>`, where the event's name is two tokens."""

from typing import NamedTuple

SHARED = "shared"
"""The pool of `worker` and `serve`. A local command's pool is named after its run."""


class Address(NamedTuple):
    """A subject, or with wildcards left in, a filter."""

    name: str = "*.*"
    run: str = "*"
    pool: str = "*"
    round: int | str = "*"
    part: str = ">"

    def __str__(self) -> str:
        return ".".join(["briefwire", *map(str, self)])

    @classmethod
    def parse(cls, subject: str) -> "Address":
        _, noun, verb, run, pool, round_, part = subject.split(".", 6)
        return cls(f"{noun}.{verb}", run, pool, int(round_), part)
