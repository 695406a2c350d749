"""Which failures are tried again, how often, and after how long."""

import random
from collections.abc import Sequence

from briefwire.errors import Failure, Lost, Throttled, Transient, Unanswered

LONGEST_WAIT = 60.0

# The most tries that may fail this way, and the first pause. The nearest class applies.
_POLICY: dict[type[Transient], tuple[int, float]] = {
    Lost: (12, 0.0),
    Unanswered: (2, 0.25),
    Throttled: (6, 0.5),
    Transient: (5, 0.25),
}


def pause_before_retry(failures: Sequence[Failure]) -> float:
    """Seconds to wait after the last of `failures`, which is raised if there is to be no retry."""
    last = failures[-1]
    if not isinstance(last, Transient):
        raise last
    kind = _kind(last)
    tries, first_pause = _POLICY[kind]
    count = sum(isinstance(f, Transient) and _kind(f) is kind for f in failures)
    if count >= tries or (last.retry_after or 0) > LONGEST_WAIT:
        raise last
    return (last.retry_after or 0) + first_pause * 2.0 ** (count - 1) * random.uniform(0.5, 1.5)


def _kind(failure: Transient) -> type[Transient]:
    return next(kind for kind in _POLICY if isinstance(failure, kind))
