from typing import Annotated

import typer

from briefwire.cli import options as flag
from briefwire.cli.terminal import say, show, to_width

app = typer.Typer(
    help="List, inspect, export, resume, cancel, delete and replay runs.", rich_markup_mode=None
)

Run = Annotated[str, typer.Argument(help="The run's id.")]


@app.command("list")
def list_(limit: Annotated[int, typer.Option(min=1, help="How many to show.")] = 50) -> None:
    """List runs, newest first."""
    from briefwire.cli.connected import with_runs

    infos = with_runs(lambda runs: runs.newest(limit=limit), thorough=True)
    if not infos:
        say("There are no runs yet.")
    for info in infos:
        in_review = info.awaits_review and info.status != "interrupted"
        status = "rejected" if info.rejected else "in review" if in_review else info.status
        why = f"  ({to_width(info.reason, 300)})" if info.reason else ""
        when = f"{info.requested.astimezone():%Y-%m-%d %H:%M}"
        show(f"{info.run}  {when}  {status:11}  {to_width(info.topic, 70)}{why}")
    if any(info.status == "interrupted" for info in infos):
        say("An interrupted run waits for you: `briefwire runs resume`, `cancel` or `delete`.")


@app.command("show")
def show_(run: Run) -> None:
    """Show a run's timeline, with the time and cost of each step."""
    from briefwire.cli.connected import with_runs
    from briefwire.cli.timeline import timeline

    show("\n".join(with_runs(lambda runs: timeline(runs, run))))


@app.command()
def export(run: Run, out: flag.Out = flag.DEFAULT_OUT, json: flag.Json = False) -> None:
    """Write a finished run's briefing again."""
    from briefwire.cli.connected import with_runs
    from briefwire.cli.running import check_writable, deliver

    check_writable(out)
    deliver(with_runs(lambda runs: runs.briefing(run)), out, json)


@app.command()
def resume(run: Run, out: flag.Out = flag.DEFAULT_OUT, json: flag.Json = False) -> int:
    """Take an interrupted run to its end, and write its briefing. Exits as `research` does."""
    from briefwire.cli.running import resume_run

    return resume_run(run, out, json)


@app.command()
def cancel(run: Run) -> None:
    """Stop a run. What it has found is kept as a briefing."""
    from briefwire.cli.connected import with_runs
    from briefwire.runs.control import Runs

    async def work(runs: Runs) -> str:
        if (before := await runs.status(run)).ended:
            return f"Run {run} had already ended: {before.status}."
        await runs.cancel(run)
        return f"Cancelled. `briefwire runs export {run}` writes what it had found."

    say(with_runs(work))


@app.command()
def delete(run: Run) -> None:
    """Erase a run's briefing, pages, documents and events from the store."""
    from briefwire.bus.streams import left_on_disk
    from briefwire.cli.connected import with_runs
    from briefwire.runs.control import Runs

    async def work(runs: Runs) -> None:
        await runs.delete(run)
        say("\n".join([f"Deleted run {run}.", *left_on_disk(runs.link)]))

    with_runs(work)


@app.command()
def replay(run: Run, out: flag.Out = flag.DEFAULT_OUT, json: flag.Json = False) -> int:
    """Rebuild a briefing from its stored events, with no outside call. Exits 1 if it differs."""
    from briefwire.cli.connected import with_runs
    from briefwire.cli.running import check_writable, deliver
    from briefwire.runs.control import Runs
    from briefwire.runs.listing import find_run
    from briefwire.schemas.briefing import Briefing
    from briefwire.services.reporter.replay import replay

    async def work(runs: Runs) -> tuple[Briefing, Briefing]:
        return await runs.briefing(run), await replay(await find_run(runs.link, run))

    check_writable(out)
    published, rebuilt = with_runs(work)
    if rebuilt != published:
        # The published files must not be overwritten by something else.
        out /= "replayed"
        say("The replay differs from what was published; another version of Briefwire made that.")
    else:
        say("The replay is identical to what was published.")
    deliver(rebuilt, out, json)
    return int(rebuilt != published)
