"""From what a model wrote to a typed reply, and the schema that asks for one."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError

from briefwire.errors import Failure
from briefwire.models.asking import Reply
from briefwire.schemas.request import first_problem

_TAG = r"(?:think|thinking|reasoning)"
_MOST_STARTS = 20


class Malformed(Failure):
    """The reply is not the object that was asked for."""


def without_thinking(text: str) -> str:
    """What follows the last closing tag and precedes any opening one: either may be missing."""
    answer = re.split(rf"</{_TAG}>", text, flags=re.IGNORECASE)[-1]
    return re.split(rf"<{_TAG}>", answer, flags=re.IGNORECASE)[0].strip()


def parse_reply(text: str, kind: type[Reply]) -> Reply:
    problem = "it holds no JSON object"
    for candidate in _candidates(text):
        # An unrelated object would pass as a reply made of defaults.
        if isinstance(candidate, dict) and candidate.keys() & kind.model_fields.keys():
            try:
                return kind.model_validate(_clean(candidate))
            except ValidationError as error:
                problem = " ".join(first_problem(error))
    raise Malformed(problem)


def _candidates(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder(strict=False)
    try:
        # Tags inside a well-formed reply are cleaned from its strings, not taken for its bounds.
        yield decoder.decode(text.strip())
    except (ValueError, RecursionError):
        text = without_thinking(text)
    starts = [match.start() for match in re.finditer(r"\{", text)][:_MOST_STARTS]
    for start in starts:
        try:
            yield decoder.raw_decode(text, start)[0]
        except (ValueError, RecursionError):
            continue
    # Without its closing brace the reply was cut short, and a repair would keep half a sentence.
    if starts and re.search(r"\}[^\"{}]*$", text):
        import json_repair

        try:
            yield json_repair.loads(text[starts[0] : text.rindex("}") + 1])
        except (ValueError, RecursionError):
            return


def _clean(value: Any) -> Any:
    if isinstance(value, str):
        text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", value.encode(errors="replace").decode())
        return without_thinking(text)
    if isinstance(value, list):
        return [_clean(item) for item in value if item is not None]
    if isinstance(value, dict):
        return {key: _clean(item) for key, item in value.items() if item is not None}
    return value


@cache
def strict_schema(kind: type[BaseModel]) -> dict[str, Any]:
    """The schema as strict modes want it: every field required, none other, and no defaults."""
    return {**_tighten(kind.model_json_schema()), "title": kind.__name__}


def _tighten(node: Any) -> Any:
    if isinstance(node, list):
        return [_tighten(item) for item in node]
    if not isinstance(node, dict):
        return node
    tight: dict[str, Any] = {}
    for key, value in node.items():
        if key in ("properties", "$defs"):
            tight[key] = {name: _tighten(inner) for name, inner in value.items()}
        elif key not in ("title", "default"):
            tight[key] = _tighten(value)
    if "properties" in tight:
        tight |= {"required": list(tight["properties"]), "additionalProperties": False}
    return tight
