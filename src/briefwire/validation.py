from typing import TypeVar

from pydantic import BaseModel, ValidationError

from briefwire.errors import UsageError
from briefwire.schemas.request import first_problem

Model = TypeVar("Model", bound=BaseModel)


def validated(kind: type[Model], fields: object) -> Model:
    """The record, or a `UsageError` that begins with the name of the field at fault."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        line = ": ".join(filter(None, first_problem(error)))
        raise UsageError(line.encode(errors="replace").decode()[:500]) from None
