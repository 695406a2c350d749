from typing import Annotated

from typer import Option

from briefwire.cli.destinations import first_lines
from briefwire.cli.terminal import say
from briefwire.runtime.http_server import run_gateway


def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but loopback needs BRIEFWIRE_API_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
) -> None:
    """Without BRIEFWIRE_NATS_URL, this one process also does the research and fires the watches."""

    run_gateway(host, port, say, first_lines)
