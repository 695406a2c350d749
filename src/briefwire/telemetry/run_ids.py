"""A trace is named after its run, so that each process finds it without being told."""

import contextlib
import re
from collections.abc import Iterator

from opentelemetry.sdk.trace.id_generator import RandomIdGenerator

from briefwire.digests import short_hash


def ids_of(run: str) -> tuple[int, int]:
    """The trace's id, which is the run's id twice, and the id of its root span."""
    digits = run if re.fullmatch(r"[0-9a-f]{16}", run) else short_hash(run)
    return int(digits * 2, 16), int(digits, 16)


class RunIds(RandomIdGenerator):
    _run: str | None = None

    @contextlib.contextmanager
    def for_root(self, run: str) -> Iterator[None]:
        """The span started in this block is the run's root. Nothing in it may await."""
        self._run = run
        try:
            yield
        finally:
            self._run = None

    def generate_trace_id(self) -> int:
        return ids_of(self._run)[0] if self._run else super().generate_trace_id()

    def generate_span_id(self) -> int:
        return ids_of(self._run)[1] if self._run else super().generate_span_id()
