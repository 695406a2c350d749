"""What is sent to a model, and the parts of it that an endpoint may turn down."""

import copy
import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Literal

from briefwire.llm.endpoints import Endpoint
from briefwire.llm.replies import without_bounds
from briefwire.schemas.limits import ModelSpec

Option = Literal[
    "bounds", "temperature", "no_thinking", "low_effort", "response_format", "max_tokens", "system"
]

# The words by which errors name each option.
_NAMES: dict[Option, str] = {
    "bounds": r"max.?items",
    "temperature": r"temperature",
    "no_thinking": r"reasoning(?!.effort)|think|chat.template",
    "low_effort": r"reasoning|think|effort",
    "response_format": (
        r"(response|output).?format|(json|response).?schema|structured|grammar|invalid format"
        r"|schema (is too|produces)|tool.?(choice|use)"
    ),
    "max_tokens": r"max_tokens.{0,80}max_completion_tokens",
    "system": r"system (role|message|prompt)|role.{0,40}system|developer instruction",
}
_LOCAL_SERVERS = ("ollama", "hosted_vllm", "lm_studio", "llamafile")


@dataclass(frozen=True, kw_only=True)
class ModelRequest:
    instructions: str
    material: str
    schema: dict[str, Any]
    max_tokens: int
    thinking_tokens: int = 0
    """Room for thinking, on top of `max_tokens`."""
    show_schema: bool = False
    """Put the schema into the prompt, even if the endpoint takes it as an option."""
    at_known_price: bool = False
    """Keep a router from choosing a host that charges more than the budget reckons with."""

    @property
    def cap(self) -> int:
        return self.max_tokens + self.thinking_tokens


def options_of(endpoint: Endpoint, spec: ModelSpec, thinks: bool) -> list[Option]:
    """Those worth sending to this model."""
    has_switch = endpoint.provider in ("ollama", "hosted_vllm")
    wanted: dict[Option, bool] = {
        "bounds": endpoint.provider in _LOCAL_SERVERS or endpoint.is_own_server,
        # From Gemini 3 on, a temperature under 1 can make the model loop.
        "temperature": not re.search(r"gemini-([3-9]|.*latest)", spec.name),
        "no_thinking": has_switch or (endpoint.is_openrouter and not spec.thinks),
        # litellm would turn an effort into Ollama's switch for thinking, and set it to on.
        "low_effort": thinks and not endpoint.is_ollama,
    }
    return [option for option in _NAMES if wanted.get(option, True)]


def named_option(said: str, options: Collection[Option]) -> Option | None:
    """The first of them that an error names: one that quotes the request names them all."""
    found = {option: re.search(_NAMES[option], said, re.IGNORECASE) for option in options}
    places = {option: match.start() for option, match in found.items() if match}
    first = min(places, key=places.__getitem__, default=None)
    # A complaint about a part of the schema begins with the name of the whole.
    return "bounds" if first == "response_format" and "bounds" in places else first


def next_suspects(sent: Collection[Option], left_out: set[Option]) -> set[Option]:
    """What to leave out after an error that names nothing: each in turn, then all, then none."""
    suspects: list[Option] = [
        o for o in _NAMES if o not in ("max_tokens", "system") and o in {*sent, *left_out}
    ]
    trials: list[set[Option]] = [set(), *({option} for option in suspects)]
    if len(suspects) > 1:
        trials.append(set(suspects))
    later = trials[trials.index(left_out) + 1 :] if left_out in trials else []
    return later[0] if later else set()


def request_fields(
    endpoint: Endpoint, spec: ModelSpec, request: ModelRequest, options: Collection[Option]
) -> dict[str, Any]:
    """Under OpenAI's names. Those that only this endpoint knows are in `extra_body`."""
    fields: dict[str, Any] = {
        "model": spec.name,
        "messages": _messages(request, options),
        "max_tokens" if "max_tokens" in options else "max_completion_tokens": request.cap,
        **_thinking_control(endpoint, options),
    }
    if "response_format" in options:
        # litellm rewrites a schema in place for some providers.
        schema = (
            copy.deepcopy(request.schema) if "bounds" in options else without_bounds(request.schema)
        )
        strict = {"name": schema["title"], "schema": schema, "strict": True}
        fields["response_format"] = {"type": "json_schema", "json_schema": strict}
    if "temperature" in options:
        fields["temperature"] = 0.2
    if endpoint.is_ollama:
        # Ollama's own default is smaller, and it drops the front of a long prompt silently.
        fields["num_ctx"] = spec.window
    if endpoint.is_openrouter and request.at_known_price and spec.price:
        fields.setdefault("extra_body", {})["provider"] = {"max_price": spec.price.model_dump()}
    return fields


def _thinking_control(endpoint: Endpoint, options: Collection[Option]) -> dict[str, Any]:
    off, low = "no_thinking" in options, "low_effort" in options
    if endpoint.is_openrouter:
        reasoning = {"enabled": False} if off else {"effort": "low"}
        return {"extra_body": {"reasoning": reasoning}} if off or low else {}
    if endpoint.is_ollama:
        return {"reasoning_effort": "none"} if off else {}
    control: dict[str, Any] = {"reasoning_effort": "low"} if low else {}
    if low and endpoint.provider == "azure":
        # litellm cannot tell the model from a deployment's name, and would refuse the effort.
        control["allowed_openai_params"] = ["reasoning_effort"]
    if off:
        control["extra_body"] = {"chat_template_kwargs": {"enable_thinking": False}}
    return control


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
