"""The log, for a command or a worker, and for a program that uses Briefwire as a library."""

import inspect
import logging
import sys

import structlog
from structlog.typing import EventDict


def configure_logs(level: str) -> None:
    """Log to stderr: readable lines on a terminal, JSON elsewhere. Each carries its run's id."""
    terminal = sys.stderr.isatty()
    # Rich's tracebacks would print local variables, and keys are among them.
    console = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            console if terminal else structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )
    # Libraries log whole URLs and tracebacks of what we report ourselves.
    logging.getLogger().addHandler(logging.NullHandler())
    # Nothing else would tell of traces that are lost, and a bare warning would not be JSON.
    logging.captureWarnings(True)
    for name in ("opentelemetry", "py.warnings"):
        logging.getLogger(name).handlers = [_Forward(logging.WARNING)]


class _Forward(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        structlog.get_logger().warning(record.getMessage().strip(), library=record.name)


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
