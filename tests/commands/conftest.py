from tests.support.model_server import new_server, server  # noqa: F401
