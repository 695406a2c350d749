"""What a reader may ask of the process that it runs in. Only a parser process grants any of it."""

import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

_ITEMS_OF_PROGRESS = 5000

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass
class Worker:
    timeout: float = 0
    """Of the file that is being read; 0 outside a parser process."""
    on_progress: Callable[[], None] | None = None

    def made_progress(self) -> None:
        """Begins the time limit again, for work that is slow but not stuck."""
        if self.on_progress:
            self.on_progress()

    def with_progress(self, items: Iterable[Task]) -> Iterator[Task]:
        for count, item in enumerate(items, 1):
            if not count % _ITEMS_OF_PROGRESS:
                self.made_progress()
            yield item

    def on_two_cores(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
        """The second half of the tasks is done in a fork, which already has the file open."""
        half = (len(tasks) + 1) // 2
        if not (self.timeout and sys.platform == "linux" and tasks[half:]):
            return list(map(work, tasks))
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                os.close(reading)
                signal.alarm(int(self.timeout) + 1)  # It ends even if its parent is killed.
                with os.fdopen(writing, "wb") as results:
                    pickle.dump(list(map(work, tasks[half:])), results)
            finally:
                os._exit(0)
        os.close(writing)
        try:
            with os.fdopen(reading, "rb") as results:
                first, pickled = list(map(work, tasks[:half])), results.read()
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        # If the fork failed, doing its half here raises what it met.
        return [*first, *(pickle.loads(pickled) if pickled else map(work, tasks[half:]))]


WORKER = Worker()
