import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from briefwire.errors import BriefwireError

Model = TypeVar("Model", bound=BaseModel)


class NewerVersion(BriefwireError):
    """Something was stored by a later release, and is left for one."""

    def __init__(self, kind: type[BaseModel]) -> None:
        super().__init__(f"a {kind.__name__} was stored by a newer Briefwire; upgrade this one")


def decode(kind: type[Model], data: bytes) -> Model:
    """Read a stored record, unless its version is above the one that this code writes."""
    field = next((name for name in ("version", "format") if name in kind.model_fields), None)
    if field is None:
        return kind.model_validate_json(data)
    known = kind.model_fields[field].default
    try:
        record = kind.model_validate_json(data)
    except ValidationError:
        if _declared(data, field) > known:
            raise NewerVersion(kind) from None
        raise
    if getattr(record, field) > known:
        raise NewerVersion(kind)
    return record


def _declared(data: bytes, field: str) -> int:
    try:
        return int(json.loads(data)[field])
    except (ValueError, TypeError, KeyError):
        return 0
