from typing import Annotated

import typer

from briefwire.cli.terminal import say, show

app = typer.Typer(help="List and delete the documents that are stored.", rich_markup_mode=None)


@app.command("list")
def list_() -> None:
    """List uploads, newest first, with the runs that were given them."""
    from briefwire.cli.connected import with_runs
    from briefwire.documents.retention import list_uploads
    from briefwire.text.plurals import counted, in_units

    uploads = with_runs(lambda runs: list_uploads(runs.link))
    if not uploads:
        say("There are no uploads.")
    for upload in uploads:
        size = "unfinished" if upload.size is None else in_units(upload.size)
        show(
            f"{upload.id}  {upload.stored.astimezone():%Y-%m-%d %H:%M}  "
            f"{counted(upload.documents, 'document')}, {size}  "
            f"runs: {', '.join(upload.runs) or 'none'}"
        )


@app.command()
def delete(upload: Annotated[str, typer.Argument(help="The upload's id.")]) -> None:
    """Erase an upload's files from the store."""
    from briefwire.cli.connected import with_runs
    from briefwire.documents.retention import delete_upload

    with_runs(lambda runs: delete_upload(runs.link, upload, runs.settings.home))
    say(f"Deleted upload {upload}. A run keeps the text that it read until it is deleted too.")
