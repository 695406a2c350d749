from functools import partial
from typing import Annotated

import typer

from briefwire.cli.destinations import first_lines
from briefwire.errors import UsageError
from briefwire.runtime.daemon import run_worker
from briefwire.services import PIPELINE
from briefwire.settings import load_settings
from briefwire.source_names import known_sources

WORKERS = (*PIPELINE, "scheduler")


def worker(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(WORKERS)}.")],
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="For searchers: serve only this source."),
    ] = None,
) -> None:

    settings = load_settings()
    sources = [part.strip().lower() for text in source or () for part in text.split(",")]
    if name not in WORKERS:
        raise UsageError(f"{name!r} is not a service; choose from {', '.join(WORKERS)}")
    if sources and name != "searchers":
        raise UsageError("source: is only for searchers")
    if unknown := [one for one in sources if one not in known_sources()]:
        raise UsageError(
            f"source: {unknown[0]!r} is unknown; choose from {', '.join(known_sources())}"
        )
    if not settings.nats_url:
        raise UsageError("a worker needs BRIEFWIRE_NATS_URL, the server that it shares with others")
    run_worker(settings, name, sources, partial(first_lines, settings, [name], sources))
