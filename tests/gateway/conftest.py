from tests.support.browser import visit
from tests.support.gateway import gateway

__all__ = ["gateway", "visit"]
