from typing import Annotated

import typer

from briefwire.cli import options as flag
from briefwire.cli.terminal import one_line, say, show

app = typer.Typer(
    help="List, inspect, export, cancel, delete and replay runs.", rich_markup_mode=None
)

Run = Annotated[str, typer.Argument(help="The run's id.")]


@app.command("list")
def list_(limit: Annotated[int, typer.Option(min=1, help="How many to show.")] = 50) -> None:
    """List runs, newest first."""
    from briefwire.cli.connected import with_client

    runs = with_client(lambda client: client.runs(limit=limit))
    if not runs:
        say("There are no runs yet.")
    for info in runs:
        status = "rejected" if info.rejected else "in review" if info.awaits_review else info.status
        why = f"  ({one_line(info.reason, 300)})" if info.reason else ""
        when = f"{info.requested.astimezone():%Y-%m-%d %H:%M}"
        show(f"{info.run}  {when}  {status:11}  {one_line(info.topic, 70)}{why}")


@app.command("show")
def show_(run: Run) -> None:
    """Show a run's timeline, with the time and cost of each step."""
    from briefwire.cli.connected import with_client
    from briefwire.cli.timeline import timeline

    show("\n".join(with_client(lambda client: timeline(client, run))))


@app.command()
def export(run: Run, out: flag.Out = flag.DEFAULT_OUT, json: flag.Json = False) -> None:
    """Write a finished run's briefing again."""
    from briefwire.cli.connected import with_client
    from briefwire.cli.running import check_writable, deliver

    check_writable(out)
    deliver(with_client(lambda client: client.briefing(run)), out, json)


@app.command()
def cancel(run: Run) -> None:
    """Stop a run. What it has found is kept as a briefing."""
    from briefwire.cli.connected import with_client
    from briefwire.client import Client

    async def work(client: Client) -> str:
        if (before := await client.status(run)).ended:
            return f"Run {run} had already ended: {before.status}."
        await client.cancel(run)
        return f"Cancelled. `briefwire runs export {run}` writes what it had found."

    say(with_client(work))


@app.command()
def delete(run: Run) -> None:
    """Remove a run's briefing, pages, documents and events for good."""
    from briefwire.cli.connected import with_client

    with_client(lambda client: client.delete(run))
    say(f"Deleted run {run}.")


@app.command()
def replay(run: Run, out: flag.Out = flag.DEFAULT_OUT, json: flag.Json = False) -> int:
    """Rebuild a briefing from its stored events, with no outside call. Exits 1 if it differs."""
    from briefwire.cli.connected import with_client
    from briefwire.cli.running import check_writable, deliver
    from briefwire.client import Client
    from briefwire.runs import find_run
    from briefwire.schemas.briefing import Briefing
    from briefwire.services.reporter.replay import replay

    async def work(client: Client) -> tuple[Briefing, Briefing]:
        return await client.briefing(run), await replay(await find_run(client._link, run))

    check_writable(out)
    published, rebuilt = with_client(work)
    if rebuilt != published:
        # The published files must not be overwritten by something else.
        out /= "replayed"
        say("The replay differs from what was published; another version of Briefwire made that.")
    else:
        say("The replay is identical to what was published.")
    deliver(rebuilt, out, json)
    return int(rebuilt != published)
