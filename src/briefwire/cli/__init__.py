"""The command line. Commands parse, call the library and print; they import it only when run."""

from briefwire.cli.main import main

__all__ = ["main"]
