"""Stands for one fork. It imports little, since its own start is all that is left to pay."""

import marshal
import os
import signal
import socket
import sys


def run_for_real():
    os.execv(sys.executable, [sys.executable, *sys.argv[1:]])


words = sys.argv[2:] if sys.argv[1:2] == ["-P"] else sys.argv[1:]
if words[:1] != ["-m"] or not words[1].startswith("briefwire"):
    run_for_real()

server = socket.socket(socket.AF_UNIX)
server.connect(f"{sys.argv[0]}.socket")
socket.send_fds(server, [b"."], [0, 1, 2])
server.sendall(marshal.dumps((words[1:], dict(os.environ), os.getcwd())))
replies = server.makefile()
if not (fork := int(replies.readline())):
    run_for_real()
for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
    signal.signal(number, lambda number, _: os.kill(fork, number))
os.closerange(0, 3)  # A pipe ends when the fork closes it.
if (code := int(replies.readline())) < 0:
    if -code != signal.SIGKILL:
        signal.signal(-code, signal.SIG_DFL)
    signal.raise_signal(-code)
os._exit(code)
