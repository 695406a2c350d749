def mcp() -> None:
    """Be an agent's research tool: an MCP server on standard input and output."""
    from briefwire.agent import agent_server
    from briefwire.cli.connected import with_runs
    from briefwire.cli.destinations import announce
    from briefwire.runs.control import Runs

    async def work(runs: Runs) -> None:
        announce(runs.settings)
        await agent_server(runs).run_stdio_async()

    with_runs(work)
