"""Does the imports once, and forks for each proxy that connects. It ends with its input."""

import atexit
import contextlib
import gc
import importlib
import marshal
import os
import runpy
import select
import signal
import socket
import sys

from briefwire.cli.main import COMMANDS
from briefwire.documents.formats import Job, read
from briefwire.services import all_handlers

MODULES = (
    *(f"cli.{name}" for name in COMMANDS),
    *("cli.follow", "documents.pdf.pictures", "documents.pdf.reader", "runtime.daemon"),
    *("runtime.hosting", "runtime.http_server", "services.gateway.app", "telemetry.tracing"),
)


def warm_up():
    all_handlers()
    for name in MODULES:
        importlib.import_module(f"briefwire.{name}")
    read(b"<h1>Ferries</h1><p>They ran on time in May 2026.</p>", Job("html", "", fetched=False))
    gc.freeze()


def can_stand_in(environment):
    """Whether an interpreter that started with these variables would be like this one."""
    at_start = [name for name in environment if name.startswith(("PYTHON", "LANG", "LC_ALL", "TZ"))]
    differing = {name for name in at_start if environment[name] != os.environ.get(name)}
    paths = filter(None, environment.get("PYTHONPATH", "").split(os.pathsep))
    return differing <= {"PYTHONPATH"} and set(paths) <= set(sys.path)


def next_proxy(listener):
    """Returns only in a new process, which attends to that proxy alone."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with listener:
        while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
            proxy, _ = listener.accept()
            if not os.fork():
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return proxy
            proxy.close()
    os._exit(0)


def attend(proxy, fork):
    """Tells the proxy how the fork ended, or kills the fork if the proxy goes first."""
    with contextlib.suppress(OSError):
        proxy.sendall(b"%d\n" % fork)
    os.closerange(0, 3)  # Whoever ends the server waits for these.
    if fork:
        if proxy in select.select([proxy, os.pidfd_open(fork)], [], [])[0]:
            os.kill(fork, signal.SIGKILL)
        with contextlib.suppress(OSError):
            proxy.sendall(b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]))
    os._exit(0)


def become(words, environment, folder, files):
    for number, file in enumerate(files):
        os.dup2(file, number)
        os.close(file)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[:] = words
    code = 1

    @atexit.register  # First, so it runs last. Taking the modules apart would copy them all.
    def leave():
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        os._exit(code)

    try:
        runpy.run_module(words[0], run_name="__main__")
        code = 0
    except SystemExit as exit:
        code = exit.code or 0


def main():
    sys.executable, listener = sys.argv[1], socket.socket(fileno=int(sys.argv[2]))
    warm_up()
    with next_proxy(listener) as proxy, proxy.makefile("rb") as request:
        _, files, _, _ = socket.recv_fds(proxy, 1, 3)
        words, environment, folder = marshal.load(request)
        fork = os.fork() if can_stand_in(environment) else None
        if fork != 0:
            for file in files:
                os.close(file)
            attend(proxy, fork or 0)
    become(words, environment, folder, files)


if __name__ == "__main__":
    main()
