"""What is known of a model before it is called: its window, its price and whether it thinks."""

import re
import time
from types import ModuleType
from typing import Any, NamedTuple

import httpx

from briefwire.errors import Failure, UsageError
from briefwire.llm import litellm_import
from briefwire.llm.endpoints import Endpoint
from briefwire.schemas.limits import ModelSpec, Price
from briefwire.web.transport import Transport

UNKNOWN_WINDOW = 32_000
OLLAMA_WINDOW = 8_192
"""Ollama sets memory aside for the whole window, so a larger one has to be asked for."""

_LOOKUP_SECONDS = 5
_ANSWER_LASTS, _SILENCE_LASTS = 3600, 30
_ODD_ANSWER = (LookupError, TypeError, ValueError, AttributeError, OverflowError, StopIteration)
# Names tell more than litellm's list, which lacks new models and those behind a proxy.
_THINKERS = (
    r"\b(gpt-5(?![.\d]|-chat)|o[134]\b|gpt-oss"
    r"|gemini-(2\.5-(pro|flash(?!-lite))|[3-9]|(pro|flash)-latest))"
)

_answers: dict[tuple[str, str], tuple[float, Any]] = {}


class _Listing(NamedTuple):
    window: int | None = None
    price: Price | None = None
    thinks: bool = False
    longest_reply: int | None = None


async def describe_model(endpoint: Endpoint) -> ModelSpec:
    """The settings come first, then the endpoint's own word, then litellm's list."""
    named = re.search(_THINKERS, endpoint.model) is not None
    if endpoint.is_ollama:
        wanted = endpoint.window or OLLAMA_WINDOW
        window = min(wanted, await _ollama_limit(endpoint) or wanted)
        price = endpoint.price or Price(prompt=0, completion=0)
        return ModelSpec(name=endpoint.model, window=window, price=price, thinks=named)
    own = listed = _Listing()
    if endpoint.is_openrouter and not (endpoint.window and endpoint.price):
        own = await _openrouter_listing(endpoint)
        is_known = (endpoint.window or own.window) and (endpoint.price or own.price)
        listed = listed if is_known else _listed(await litellm_import.litellm(), endpoint)
    elif endpoint.needs_litellm:
        listed = _listed(await litellm_import.litellm(), endpoint)
    return ModelSpec(
        name=endpoint.model,
        window=endpoint.window or own.window or listed.window or UNKNOWN_WINDOW,
        price=endpoint.price or own.price or listed.price,
        # OpenRouter can switch off the thinking of the others that litellm lists.
        thinks=named or (own if endpoint.is_openrouter else listed).thinks,
        longest_reply=own.longest_reply or listed.longest_reply,
    )


def _listed(litellm: ModuleType, endpoint: Endpoint) -> _Listing:
    try:
        bare_name, provider, *_ = litellm.get_llm_provider(endpoint.model)
    except litellm.BadRequestError:
        raise UsageError(
            f"{endpoint.model_setting}: {endpoint.model!r} names no provider; write it like "
            "openai/NAME (any OpenAI-compatible server), openrouter/NAME or ollama_chat/NAME"
        ) from None
    entry = litellm.model_cost.get(endpoint.model) or litellm.model_cost.get(bare_name) or {}
    if not str(entry.get("litellm_provider")).startswith(provider):
        return _Listing()
    price = _price(entry.get("input_cost_per_token"), entry.get("output_cost_per_token"))
    thinks = _thinks_unasked(endpoint.model, entry)
    return _Listing(entry.get("max_input_tokens"), price, thinks, entry.get("max_output_tokens"))


def _thinks_unasked(name: str, entry: dict[str, Any]) -> bool:
    """Many models think only on request, and a thinking control would make them start."""
    if entry.get("thinking_on_by_default") or entry.get("thinking_always_on"):
        return True
    if entry.get("default_reasoning_effort", "none") != "none":
        return True
    return bool(
        entry.get("supports_reasoning")
        and re.search(r"reasoner|(?<!non-)(thinking|reasoning)|magistral|\br1\b|qwq", name.lower())
    )


async def _openrouter_listing(endpoint: Endpoint) -> _Listing:
    """litellm's list lacks most of OpenRouter's models."""
    answer, name = await _ask(endpoint, "/models"), endpoint.model.partition("/")[2]
    try:
        entry = next(entry for entry in answer["data"] if entry["id"] == name)
        price = _price(entry["pricing"]["prompt"], entry["pricing"]["completion"])
        thinks = bool((entry.get("reasoning") or {}).get("mandatory"))
        longest = (entry.get("top_provider") or {}).get("max_completion_tokens")
        return _Listing(int(entry["context_length"]), price, thinks, longest and int(longest))
    except _ODD_ANSWER:
        return _Listing()


async def _ollama_limit(endpoint: Endpoint) -> int | None:
    """The window that the model was trained for. Ollama silently lowers a larger one to it."""
    answer = await _ask(endpoint, "/api/show", about=endpoint.model.partition("/")[2])
    try:
        facts = answer["model_info"]
        return int(facts[f"{facts['general.architecture']}.context_length"])
    except _ODD_ANSWER:
        return None


def _price(prompt: float | str | None, completion: float | str | None) -> Price | None:
    """From dollars for one token. A router that picks the model itself lists -1."""
    if prompt is None or completion is None or not (float(prompt) >= 0 <= float(completion)):
        return None
    return Price(prompt=round(float(prompt) * 1e6, 9), completion=round(float(completion) * 1e6, 9))


async def _ask(endpoint: Endpoint, path: str, about: str = "") -> Any:
    """The endpoint's JSON, or None. What is wrong with it shows in the first real call."""
    url = f"{endpoint.base_url}{path}"
    expiry, answer = _answers.get((url, about), (0.0, None))
    if time.monotonic() < expiry:
        return answer
    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    try:
        client = httpx.AsyncClient(transport=Transport(), timeout=_LOOKUP_SECONDS, headers=headers)
        async with client:
            response = await (client.post(url, json={"model": about}) if about else client.get(url))
        answer, lasts = response.raise_for_status().json(), _ANSWER_LASTS
    except (Failure, httpx.HTTPError, httpx.InvalidURL, ValueError):
        lasts = _SILENCE_LASTS
    _answers[url, about] = time.monotonic() + lasts, answer
    return answer
