import os
import re
import sys
from typing import Annotated

import typer

from briefwire.cli import doctor, intel, mcp, research, runs, serve, uploads, verify, watch, worker
from briefwire.cli.terminal import say, tolerate_any_text
from briefwire.errors import BriefwireError, UsageError, describe

FAILED, BAD_USAGE = 1, 2

app = typer.Typer(
    help="Deep research in which every statement leads to an exact quote.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command()(research.research)
app.command()(intel.intel)
app.command()(verify.verify)
app.add_typer(runs.app, name="runs")
app.add_typer(uploads.app, name="uploads")
app.add_typer(watch.app, name="watch")
app.command()(watch.refresh)
app.command()(serve.serve)
app.command()(mcp.mcp)
app.command()(worker.worker)
app.command()(doctor.doctor)


@app.callback(invoke_without_command=True)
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
    sys.exit(_run())


def _run() -> int:
    try:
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
    if field == "topic":
        return f"the topic {problem}"
    flag = re.sub(r"(?<=angle)s$|(?<=input)s$|(?<=domain)s$", "", field).replace("_", "-")
    return f"--{flag}: {problem}"
