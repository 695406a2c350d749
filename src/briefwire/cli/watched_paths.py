"""Where a watch's documents came from.

The paths stay in this machine's home and never go on the bus, so nobody who can write there can
make `briefwire refresh` upload a file.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from briefwire.errors import BriefwireError
from briefwire.settings import Settings


class WatchedPaths:
    def __init__(self, settings: Settings, watch: str) -> None:
        self._file = settings.home / "watches" / watch

    def remember(self, roots: Sequence[Path]) -> None:
        draft = self._file.with_suffix(f".{os.getpid()}")
        try:
            self._file.parents[1].mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.parent.mkdir(exist_ok=True)
            draft.write_bytes(b"\0".join(map(os.fsencode, roots)))
            draft.replace(self._file)
        except OSError as error:
            raise BriefwireError(
                f"cannot note the documents' paths in {self._file.parent}: {error.strerror}"
            ) from None

    def recall(self) -> list[Path]:
        """Empty if the watch was added elsewhere."""
        if not self._file.is_file():
            return []
        return [Path(os.fsdecode(root)) for root in self._file.read_bytes().split(b"\0")]

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)
