from typing import Any

from pydantic import Field


def at_most(items: int) -> Any:
    """Bounds a reply's list in its schema alone, so that a small model cannot count on for ever.

    A longer list from a server that ignores schemas is still read, and cut by whoever uses it.
    """
    return Field(json_schema_extra={"maxItems": items})
