"""The command line, with a file for each command. Commands parse, call the library and print."""

from briefwire.cli.main import main

__all__ = ["main"]
