import typer

app = typer.Typer()


def refresh() -> None:
    raise NotImplementedError
