"""Finds the command that was typed, runs it, and turns its errors into one line."""

import atexit
import gc
import importlib
import inspect
import os
import re
import sys
from typing import Annotated

import typer

from briefwire.cli.terminal import say, tolerate_any_text
from briefwire.errors import BriefwireError, UsageError, describe

FAILED, BAD_USAGE = 1, 2

# Each is the function, or the group, of that name in the file of that name.
COMMANDS = {
    "research": "Research a topic and write a cited briefing.",
    "ask": "Ask a follow-up question of a briefing.",
    "correct": "Reword or remove a briefing's statement, or change what it cites.",
    "intel": "Profile a company's competitors, compare them and recommend what to do.",
    "read": "Print a file or a web page as Briefwire reads it.",
    "verify": "Recheck a briefing's hashes, quotes and figures.",
    "runs": "List, inspect, export, resume, cancel, delete and replay runs.",
    "uploads": "List and delete the documents that are stored.",
    "watch": "Research a topic on a schedule, and be told only what changed.",
    "refresh": "Run a watch now, write its briefing, and notify if something changed.",
    "serve": "Serve the browser's pages, the API and the webhook.",
    "mcp": "Be an agent's research tool: an MCP server on standard input and output.",
    "worker": "Run one service against BRIEFWIRE_NATS_URL, until it is told to stop.",
    "doctor": "Say what is ready, and what to set.",
}


def _app(typed: str | None) -> typer.Typer:
    """Only the command that was typed is imported, so that `--help` is quick."""
    app = typer.Typer(
        help="Deep research in which every statement leads to an exact quote.",
        callback=_start,
        invoke_without_command=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name, summary in COMMANDS.items():
        if name != typed:
            app.command(name, help=summary)(lambda: None)
            continue
        command = getattr(importlib.import_module(f"briefwire.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary)
        else:
            app.command(name, help=f"{summary}\n\n{inspect.getdoc(command) or ''}")(command)
    return app


def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(metadata.version("briefwire"))
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    tolerate_any_text()
    _spare_the_collector()
    sys.exit(_run())


def _spare_the_collector() -> None:
    """Imports and indexes make many objects and few cycles, and each search goes through them."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _run() -> int:
    try:
        app = _app(next((word for word in sys.argv[1:] if not word.startswith("-")), None))
        return int(app(prog_name="briefwire", standalone_mode=False) or 0)
    except UsageError as error:
        return _fail(_as_flag(str(error)), BAD_USAGE)
    except BriefwireError as error:
        return _fail(str(error), FAILED)
    except (KeyboardInterrupt, typer.Abort):
        return FAILED
    except BrokenPipeError:
        # The reader has left. Python would complain again as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except Exception as error:
        if hasattr(error, "format_message"):  # The parser's own errors.
            return _fail(" ".join(error.format_message().split()), BAD_USAGE)
        if os.environ.get("BRIEFWIRE_LOG_LEVEL") == "debug":
            raise
        return _fail(f"{describe(error)} (BRIEFWIRE_LOG_LEVEL=debug shows where)", FAILED)


def _fail(message: str, code: int) -> int:
    say(f"Error: {message}")
    return code


def _as_flag(message: str) -> str:
    """An error about a request's field names it as the flag that was typed."""
    match = re.match(r"([a-z_]+)(?:\.[\w.]+)?: (.*)", message, re.DOTALL)
    if not match:
        return message
    field, problem = match.groups()
    if field in ("topic", "statement"):
        return f"the {field} {problem}"
    flag = re.sub(r"(?<=angle)s$|(?<=input)s$|(?<=domain)s$|(?<=passage)s$", "", field).replace(
        "_", "-"
    )
    return f"--{flag}: {problem}"
