from pathlib import Path
from typing import Annotated

import typer

from briefwire.cli.terminal import show


def verify(
    files: Annotated[list[Path], typer.Argument(help="The JSON files of briefings.")],
    live: Annotated[
        bool, typer.Option("--live", help="Also fetch the pages, and say which quotes still stand.")
    ] = False,
) -> int:
    """Recheck a briefing's hashes, quotes and figures. Exits 1 on any failure."""
    from briefwire.cli.verifying import verify_file

    codes = []
    for file in files:
        if len(files) > 1:
            show(f"{file}:")
        codes.append(verify_file(file, live))
    return max(codes)
