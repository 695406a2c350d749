"""Whether the disk of the private store has room."""

import shutil
from pathlib import Path

from briefwire.errors import Full
from briefwire.text.phrases import in_units

LEAST_FREE_BYTES = 64 * 2**20
EXHAUSTED_BYTES = 4 * 2**20


def is_exhausted(home: Path) -> bool:
    return home.is_dir() and shutil.disk_usage(home).free < EXHAUSTED_BYTES


def explain_silence(home: Path) -> None:
    """A server whose write finds no room does not answer it, or much else."""
    if is_exhausted(home):
        check_disk(home)


def check_disk(home: Path, adding: int = 0) -> None:
    """A server that runs out of disk turns JetStream off, so stop well before."""
    if not home.is_dir() or (free := shutil.disk_usage(home).free) >= LEAST_FREE_BYTES + adding:
        return
    least = f"{LEAST_FREE_BYTES // 2**20} MB"
    state = f"under {least} free"
    if adding:
        needed = f"{in_units(adding)} with {least} to spare"
        state = f"{in_units(free)} free, and the documents need {needed}"
    raise Full(f"the disk that holds {home} has {state}; make room, or set BRIEFWIRE_HOME")
