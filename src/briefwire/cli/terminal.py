"""Printing text that may come from any page, to a terminal in any encoding."""

import io
import re
import sys

from briefwire.characters import one_line

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def tolerate_any_text() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def harmless(text: str) -> str:
    """Without the characters by which a page could take over the terminal."""
    return _CONTROLS.sub("", text)


def to_width(text: str, width: int) -> str:
    line = one_line(text)
    return line if len(line) <= width else line[: width - 3] + "..."


def say(text: str) -> None:
    """For the person. Standard output is kept for results."""
    print(harmless(text), file=sys.stderr, flush=True)


def show(text: str) -> None:
    print(harmless(text), flush=True)


def show_json(text: str) -> None:
    """JSON is UTF-8 whatever the terminal is."""
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.buffer.flush()
