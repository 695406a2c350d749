import asyncio
import sys

import pytest

from benchmarks.support import servers
from benchmarks.support.commands import Result
from briefwire.cli import main


@pytest.fixture
def cli(monkeypatch, capsys, setenv):
    """The command in this process, which saves its start-up. It needs the main thread."""
    setenv(nats_server=servers.binary(), sources="documents")
    monkeypatch.setattr("briefwire.cli.connect.configure_logs", lambda _: None)
    monkeypatch.setattr(asyncio, "set_event_loop", lambda _: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["briefwire", *map(str, arguments)])
        with pytest.raises(SystemExit) as exited:
            main()
        return Result(exited.value.code, *capsys.readouterr())

    return run
