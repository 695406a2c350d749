"""Finds what the store has lost. Only the private one has a ledger to go by."""

from dataclasses import dataclass

from briefwire.bus import streams
from briefwire.bus.connection import Connection
from briefwire.bus.ledger import NOTED
from briefwire.bus.subjects import Address

MOST_NAMED = 5


@dataclass(frozen=True)
class Damage:
    runs: tuple[str, ...] = ()
    watches: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.runs or self.watches)

    def __str__(self) -> str:
        lost = [*(f"run {id}" for id in self.runs), *(f"watch {id}" for id in self.watches)]
        more = f" and {len(lost) - MOST_NAMED} more" if lost[MOST_NAMED:] else ""
        return (
            f"The store is damaged: it has lost all or part of {', '.join(lost[:MOST_NAMED])}"
            f"{more}. Restore BRIEFWIRE_HOME from a copy, or give them up with `briefwire runs "
            "delete` and `briefwire watch remove`."
        )


async def find_damage(bus: Connection, *, reading: bool) -> Damage:
    """Without `reading`, it goes by the server's index, which knows nothing of a flipped bit."""
    lost = set()
    for pattern in NOTED:
        stream = streams.holding(pattern)
        if not (noted := set(bus.ledger.subjects(pattern))):
            continue
        if reading:
            noted -= {stored.subject async for stored in bus.scan(stream, pattern)}
        else:
            noted -= set(await bus.subjects(stream, pattern))
        # The ledger is read again, since another command may have deleted something meanwhile.
        lost |= noted.intersection(bus.ledger.subjects(pattern))
    events = {subject for subject in lost if streams.holding(subject) == streams.EVENTS}
    return Damage(
        runs=tuple(sorted({Address.parse(subject).run for subject in events})),
        watches=tuple(sorted(subject.rpartition(".")[2] for subject in lost - events)),
    )
