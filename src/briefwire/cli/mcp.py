from briefwire.agent import agent_server
from briefwire.cli.connect import with_runs
from briefwire.cli.destinations import announce
from briefwire.runs.control import Runs


def mcp() -> None:

    async def work(runs: Runs) -> None:
        announce(runs.settings)
        await agent_server(runs).run_stdio_async()

    with_runs(work)
