from typing import Annotated

from typer import Option

from briefwire.cli.terminal import say


def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Any but loopback needs BRIEFWIRE_API_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes a free one.")] = 8000,
) -> None:
    """Serve the browser's pages, the API and the webhook.

    Without BRIEFWIRE_NATS_URL, this one process also does the research and fires the watches.
    """
    from briefwire.cli.destinations import first_lines
    from briefwire.services.gateway.server import run_gateway

    run_gateway(host, port, say, first_lines)
