from tests.support.searching import sources

__all__ = ["sources"]
