from tests.support.model_server import new_server, server, worker  # noqa: F401
