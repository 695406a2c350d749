"""A list, kept outside the private store, of the runs and watches that it should hold.

nats-server drops what it cannot read without a word, and a lost message then looks like one that
was deleted. Only a second record can tell them apart.
"""

import contextlib
import fnmatch
import os
from pathlib import Path

NOTED = (
    "briefwire.research.requested.>",
    "briefwire.report.published.>",
    "$KV.briefwire-watches.>",
)


class Ledger:
    """One empty file for each subject. Without a folder, as for a shared server, it is empty."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder

    def note(self, subject: str) -> None:
        if self._folder and any(_matches(subject, pattern) for pattern in NOTED):
            # The write that is noted has succeeded, and must not seem to have failed.
            with contextlib.suppress(OSError):
                (self._folder / subject).touch()

    def forget(self, pattern: str) -> None:
        if self._folder:
            for subject in self.subjects(pattern):
                (self._folder / subject).unlink(missing_ok=True)

    def subjects(self, pattern: str = ">") -> list[str]:
        names = os.listdir(self._folder) if self._folder else []
        return sorted(name for name in names if _matches(name, pattern))


def _matches(subject: str, pattern: str) -> bool:
    return fnmatch.fnmatchcase(subject, pattern.replace(">", "*"))
