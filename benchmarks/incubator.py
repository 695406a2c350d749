"""Forks a `briefwire` command for each line of input, so that a killed worker is back at once."""

import gc
import json
import os
import signal
import sys

from briefwire.cli import main
from briefwire.services import all_handlers


def become(log: str, arguments: list[str]) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.argv[1:] = arguments
    main()


if __name__ == "__main__":
    all_handlers()
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for line in sys.stdin:
        if not (child := os.fork()):
            become(*json.loads(line))
        print(child, flush=True)
