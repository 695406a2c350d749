"""Printing text that may come from any page, to a terminal in any encoding."""

import io
import sys

from briefwire.text.characters import printable


def tolerate_any_text() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(text: str) -> None:
    """For the person. Standard output is kept for results."""
    print(printable(text), file=sys.stderr, flush=True)


def show(text: str) -> None:
    print(printable(text), flush=True)


def show_json(text: str) -> None:
    """JSON is UTF-8 whatever the terminal is."""
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.buffer.flush()
