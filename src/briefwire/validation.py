from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from briefwire.errors import UsageError
from briefwire.text.characters import storable

Model = TypeVar("Model", bound=BaseModel)


def validated(kind: type[Model], fields: object) -> Model:
    """The record, or a `UsageError` that begins with the name of the field at fault."""
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        line = ": ".join(filter(None, first_problem(error)))
        raise UsageError(storable(line)[:500]) from None


def first_problem(error: ValidationError) -> tuple[str, str]:
    """The field at fault and what is wrong with it, fit for one line."""
    problem = error.errors()[0]
    return ".".join(map(str, problem["loc"])), complaint(problem)


def complaint(problem: Mapping[str, Any]) -> str:
    if problem["type"] == "extra_forbidden":
        return "is not a known field"
    message: str = problem["msg"].removeprefix("Value error, ")
    return message[0].lower() + message[1:]
