def mcp() -> None:
    """Be an agent's research tool: an MCP server on standard input and output."""
    from briefwire.agent import agent_server
    from briefwire.cli.connected import with_client

    with_client(lambda client: agent_server(client).run_stdio_async())
