"""Plan review at the terminal."""

import asyncio
import re
import sys

from briefwire.cli.terminal import say
from briefwire.concurrency import in_thread
from briefwire.errors import NotReady, UsageError
from briefwire.runs.control import Runs
from briefwire.schemas.plan import Plan

HELP = "Enter approves. `2 TEXT` replaces number 2, `-2` removes it, `+ TEXT` adds one."


async def review_in_terminal(runs: Runs, run: str, plan: Plan) -> None:
    """Returns once the plan is approved, here or elsewhere."""
    if not (await runs.status(run)).awaits_review:
        return
    editing = asyncio.create_task(_edit_and_approve(runs, run, plan))
    try:
        while not editing.done() and (await runs.status(run)).awaits_review:
            await asyncio.wait([editing], timeout=0.5)
        if editing.done():
            editing.result()
    finally:
        editing.cancel()


async def _edit_and_approve(runs: Runs, run: str, plan: Plan) -> None:
    questions = [question.heading for question in plan.questions]
    while True:
        say("\n".join(f"  {number}. {text}" for number, text in enumerate(questions, 1)))
        say(HELP)
        if not (line := await in_thread(_read_line)):
            if runs.settings.nats_url:
                return say("No more input. The run waits for approval in the browser or the API.")
            raise NotReady(f"run {run} waits for review; run the same command in a terminal")
        try:
            if not line.strip():
                await runs.approve(run, questions)
                return None
            questions = edited(questions, line.strip())
        except UsageError as error:
            say(str(error))
        except NotReady:
            return say("The plan was settled elsewhere first, so these edits do not count.")


def edited(questions: list[str], command: str) -> list[str]:
    if added := re.fullmatch(r"\+\s*(\S.*)", command):
        return [*questions, added[1]]
    match = re.fullmatch(r"-\s*([0-9]{1,3})|([0-9]{1,3})\.?\s+(\S.*)", command)
    if not match or not 1 <= (number := int(match[1] or match[2])) <= len(questions):
        raise UsageError(f"{command!r} is not an edit.")
    return [*questions[: number - 1], *([match[3]] if match[3] else []), *questions[number:]]


def _read_line() -> str:
    # Unbuffered: a daemon thread that holds the buffer's lock would abort Python's exit.
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:
        return stdin.readline().decode(sys.stdin.encoding, errors="replace")
