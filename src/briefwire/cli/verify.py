from pathlib import Path
from typing import Annotated

import typer


def verify(
    file: Annotated[Path, typer.Argument(help="A briefing's JSON file.")],
    live: Annotated[
        bool, typer.Option("--live", help="Also fetch the pages, and say which quotes still stand.")
    ] = False,
) -> int:
    """Recheck a briefing's hashes, quotes and figures. Exits 1 on any failure."""
    from briefwire.cli.verifying import verify_file

    return verify_file(file, live)
