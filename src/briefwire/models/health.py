"""Keeps every step of a run from sitting through the same retries on an endpoint that is down."""

import math
import time

from briefwire.errors import Transient, Unanswered
from briefwire.retry import LONGEST_WAIT

PROBE_SECONDS = 15.0


class Health:
    """An endpoint is down once a call has used up its retries while no other got an answer.

    Calls are then tried once each, and briefly if it hangs. The first answer ends that, and so
    does time, which gives a model that is merely slow its whole time limit again.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._answered_at = self._failed_at = self._down_until = -math.inf
        self._hangs = False

    @property
    def timeout(self) -> float:
        return min(self._timeout, PROBE_SECONDS) if self._is_down and self._hangs else self._timeout

    def answered(self) -> None:
        self._answered_at, self._down_until = time.monotonic(), -math.inf

    def failed(self, failure: Transient) -> Transient:
        """The failure to record. Whether to retry is stored with it, so a replay does the same."""
        self._failed_at = time.monotonic()
        return type(failure)(str(failure), 2 * LONGEST_WAIT) if self._is_down else failure

    def gave_up(self, failure: Transient, began: float) -> None:
        # Failures that were only replayed from the log say nothing about the present.
        if self._answered_at < began <= self._failed_at and not self._is_down:
            self._down_until = time.monotonic() + max(self._timeout, LONGEST_WAIT)
            self._hangs = isinstance(failure, Unanswered)

    @property
    def _is_down(self) -> bool:
        return time.monotonic() < self._down_until
