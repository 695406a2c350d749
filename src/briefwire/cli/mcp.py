def mcp() -> None:
    """Be an agent's research tool: an MCP server on standard input and output."""
    from briefwire.agent import agent_server
    from briefwire.cli.connected import with_runs

    with_runs(lambda runs: agent_server(runs).run_stdio_async())
