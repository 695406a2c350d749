def doctor() -> int:
    """Show the server, each model tier and each source: ready, or what to set."""
    from briefwire.cli.examining import examine

    return examine()
