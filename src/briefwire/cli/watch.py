from collections.abc import Mapping
from typing import Annotated

import typer

from briefwire.cli import options as flag

app = typer.Typer(
    help="Research a topic on a schedule, and be told only what changed.", rich_markup_mode=None
)

WATCH_HELP = "The watch's id, or its exact topic."
Watch = Annotated[str, typer.Argument(help=WATCH_HELP)]
Cron = Annotated[
    str | None,
    typer.Option(
        metavar='"M H D M W"', help="When to run. Default: '0 6 * * 1', Mondays at 06:00."
    ),
]
Timezone = Annotated[
    str | None, typer.Option(metavar="ZONE", help="The clock that --cron reads. Default: UTC.")
]
Notify = Annotated[
    list[str] | None,
    typer.Option(
        metavar="URL", help="A webhook, or Slack's, for changes and failures. Repeatable."
    ),
]


@app.command()
def add(
    topic: flag.Topic,
    cron: Cron = None,
    timezone: Timezone = None,
    notify: Notify = None,
    focus: flag.Focus = None,
    recency: flag.Recency = None,
    documents: flag.Documents = None,
    sources: flag.Sources = None,
    depth: flag.Depth = None,
    max_sources: flag.MaxSources = None,
    rounds: flag.Rounds = None,
    angle: flag.Angle = None,
    category: flag.Category = None,
    language: flag.Language = None,
    include_domain: flag.IncludeDomain = None,
    exclude_domain: flag.ExcludeDomain = None,
    budget_usd: flag.BudgetUsd = None,
    budget_tokens: flag.BudgetTokens = None,
    timeout: flag.Timeout = None,
    playbook: flag.Playbook = None,
    input: flag.Input = None,
    fresh: flag.Fresh = False,
) -> int:
    """Watch a topic, and print the watch's id. Budgets and the timeout are for each run."""
    fields = flag.given(**locals())
    from briefwire.cli.playbooks import with_playbook

    for name in ("documents", "playbook", "input", "cron", "timezone", "notify"):
        fields.pop(name, None)
    fields = with_playbook(fields, playbook, input)
    return add_watch(fields, documents or [], cron, timezone, notify or [])


def add_watch(
    fields: Mapping[str, object],
    paths: list[str],
    cron: str | None,
    timezone: str | None,
    notify: list[str],
) -> int:
    from briefwire.cli import watching

    watching.add({**fields, **flag.given(cron=cron, timezone=timezone, notify=notify)}, paths)
    return 0


@app.command("list")
def list_(
    watch: Annotated[str | None, typer.Argument(help=f"{WATCH_HELP} Shows its history.")] = None,
) -> None:
    """List the watches, or the history of one."""
    from briefwire.cli import watching

    if watch is None:
        watching.show_all()
    else:
        watching.show_history(watch)


@app.command()
def remove(watch: Watch) -> None:
    """Stop watching, and delete the watch's copy of its documents. Its runs stay."""
    from briefwire.cli import watching

    watching.remove(watch)


def refresh(
    watch: Annotated[str | None, typer.Argument(help=f"{WATCH_HELP} Default: all.")] = None,
    out: flag.Out = flag.DEFAULT_OUT,
    json: flag.Json = False,
) -> int:
    """Run a watch now, write its briefing, and notify if something changed.

    Exits with 1 if a run, an upload or a notification failed, and 3 when there is no evidence.
    """
    from briefwire.cli.refreshing import refresh_watches

    return refresh_watches(watch, out, json)
