"""A `python` whose `-m briefwire...` starts at once, as a fork of one that has done the imports.

The process that the caller sees is only a proxy for the fork: it passes on its files, signals and
exit code, and takes the fork with it when it is killed. To look at a process tree, at memory or at
what is imported, use the real interpreter.
"""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

REAL_PYTHON = sys.executable


@contextlib.contextmanager
def forking_python(enter=()):
    """The path of the executable. `enter` is put before the server's command."""
    if sys.platform != "linux":  # Elsewhere a fork is not safe after these imports.
        yield REAL_PYTHON
        return
    here = Path(__file__).parent
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        python = Path(folder, "python")
        python.write_text(f"#!{REAL_PYTHON} -IS\n{(here / 'proxy.py').read_text()}")
        python.chmod(0o700)
        listener.bind(f"{python}.socket")
        listener.listen(128)
        command = [*enter, REAL_PYTHON, "-P", here / "server.py", python, str(listener.fileno())]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        # A fork inherits Python's streams, which must not have been opened on a file that seeks.
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        server = subprocess.Popen(command, env=env, pass_fds=[listener.fileno()], **pipes)
        listener.close()
        try:
            yield str(python)
        finally:
            _, errors = server.communicate()
        assert not server.returncode, errors.decode()
