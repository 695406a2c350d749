from tests.support.browser import look, visit
from tests.support.gateway import gateway

__all__ = ["gateway", "look", "visit"]
