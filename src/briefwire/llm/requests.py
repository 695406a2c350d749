"""What is sent to a model, and the parts of it that an endpoint may turn down."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from briefwire.llm.endpoints import Endpoint
from briefwire.schemas.limits import ModelSpec

Option = Literal["response_format", "temperature", "reasoning", "max_tokens", "system"]

# The words by which errors name each option.
_NAMES: dict[Option, str] = {
    "response_format": r"response.?format|json.?schema|structured|grammar|invalid format",
    "temperature": r"temperature",
    "reasoning": r"reasoning|think",
    "max_tokens": r"max_tokens.{0,80}max_completion_tokens",
    "system": r"system (role|message|prompt)|role.{0,40}system|developer instruction",
}


@dataclass(frozen=True, kw_only=True)
class ModelRequest:
    instructions: str
    material: str
    schema: dict[str, Any]
    max_tokens: int
    show_schema: bool = False
    """Put the schema into the prompt, even if the endpoint takes it as an option."""
    at_known_price: bool = False
    """Keep a router from choosing a host that charges more than the budget reckons with."""


def options_of(endpoint: Endpoint) -> list[Option]:
    switches_reasoning = endpoint.is_ollama or endpoint.is_openrouter
    return [option for option in _NAMES if option != "reasoning" or switches_reasoning]


def named_options(said: str, options: Collection[Option]) -> set[Option]:
    """The first of them that an error names: one that quotes the request names them all."""
    found = (re.search(_NAMES[option], said, re.IGNORECASE) for option in options)
    places = [(match.start(), o) for match, o in zip(found, options, strict=True) if match]
    return {min(places)[1]} if places else set()


def litellm_arguments(
    endpoint: Endpoint, spec: ModelSpec, request: ModelRequest, options: Collection[Option]
) -> dict[str, Any]:
    """The arguments of litellm's `acompletion`."""
    arguments: dict[str, Any] = {
        "model": spec.name,
        "messages": _messages(request, options),
        "api_base": endpoint.base_url,
        # OpenAI's client insists on a key even for a local server that wants none.
        "api_key": endpoint.key or ("none" if endpoint.base_url else None),
        "max_tokens" if "max_tokens" in options else "max_completion_tokens": request.max_tokens,
        "max_retries": 0,
        "drop_params": False,
    }
    if "response_format" in options:
        schema = {"name": request.schema["title"], "schema": request.schema, "strict": True}
        arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
    if "temperature" in options:
        arguments["temperature"] = 0.2
    if endpoint.is_ollama:
        # Ollama's own default is smaller, and it drops the front of a long prompt silently.
        arguments["num_ctx"] = spec.window
        if "reasoning" in options:
            arguments["reasoning_effort"] = "none"
    if endpoint.is_openrouter:
        extra: dict[str, Any] = arguments.setdefault("extra_body", {})
        if "reasoning" in options:
            extra["reasoning"] = {"enabled": False}
        if request.at_known_price and spec.price:
            extra["provider"] = {"max_price": spec.price.model_dump()}
    return arguments


def schema_note(schema: dict[str, Any]) -> str:
    shown = json.dumps(schema, separators=(",", ":")).replace(',"additionalProperties":false', "")
    return f"\n\nReply with one JSON object that fits this schema:\n{shown}"


def _messages(request: ModelRequest, options: Collection[Option]) -> list[dict[str, str]]:
    instructions = request.instructions
    if request.show_schema or "response_format" not in options:
        instructions += schema_note(request.schema)
    if "system" not in options:
        return [{"role": "user", "content": f"{instructions}\n\n{request.material}"}]
    return [
        {"role": "system", "content": instructions},
        {"role": "user", "content": request.material},
    ]
