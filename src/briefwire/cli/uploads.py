from typing import Annotated

import typer

from briefwire.bus.streams import left_on_disk
from briefwire.cli.connect import with_runs
from briefwire.cli.terminal import say, show
from briefwire.pipeline.uploads import delete_upload, list_uploads
from briefwire.runs.control import Runs
from briefwire.text.phrases import counted, in_units

uploads = typer.Typer(rich_markup_mode=None)


@uploads.command("list")
def list_() -> None:
    """List uploads, newest first, with the runs that were given them."""

    stored = with_runs(lambda runs: list_uploads(runs.bus))
    if not stored:
        say("There are no uploads.")
    for upload in stored:
        size = "unfinished" if upload.size is None else in_units(upload.size)
        show(
            f"{upload.id}  {upload.stored.astimezone():%Y-%m-%d %H:%M}  "
            f"{counted(upload.documents, 'document')}, {size}  "
            f"runs: {', '.join(upload.runs) or 'none'}"
        )


@uploads.command()
def delete(upload: Annotated[str, typer.Argument(help="The upload's id.")]) -> None:
    """Erase an upload's files from the store."""

    async def work(runs: Runs) -> None:
        await delete_upload(runs.bus, upload, runs.settings.home)
        done = f"Deleted upload {upload}. A run keeps what it read until it is deleted too."
        say("\n".join([done, *left_on_disk(runs.bus)]))

    with_runs(work)
