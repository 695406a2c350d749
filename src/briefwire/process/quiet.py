"""Keeps our log off the standard output of a program that uses Briefwire as a library."""

import inspect

import structlog
from structlog.typing import EventDict

from briefwire.process.logs import configure_logs


def quieten(level: str | None) -> None:
    """A program that has set structlog up keeps its set-up, and so decides for itself."""
    if structlog.is_configured():
        return
    if level:
        configure_logs(level)
    else:
        structlog.configure(processors=[_drop_our_own, *structlog.get_config()["processors"]])


def _drop_our_own(_logger: object, _method: str, event: EventDict) -> EventDict:
    """structlog's set-up is global, and the program's own lines must still be printed."""
    frame = inspect.currentframe()
    while frame and (frame := frame.f_back):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package == "briefwire":
            raise structlog.DropEvent
        if package != "structlog":
            break
    return event
