import asyncio
import contextlib
import fcntl
import os
from collections.abc import AsyncIterator
from pathlib import Path


def try_lock(path: Path) -> int | None:
    """An open descriptor that holds the lock until it is closed or its process dies, or None."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # Its last holder may have removed the file, and a lock on that keeps nobody out.
        if os.path.samestat(os.fstat(descriptor), os.stat(path)):
            return descriptor
    except (BlockingIOError, FileNotFoundError):
        pass
    os.close(descriptor)
    return None


@contextlib.asynccontextmanager
async def locked(path: Path) -> AsyncIterator[None]:
    """Waits for its turn."""
    while (lock := try_lock(path)) is None:
        await asyncio.sleep(0.05)
    try:
        yield
    finally:
        os.close(lock)
