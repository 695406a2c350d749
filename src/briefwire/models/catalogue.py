"""What is known of a model before it is called: its window and its price."""

from briefwire.errors import UsageError
from briefwire.models import library
from briefwire.models.endpoints import Endpoint
from briefwire.schemas.terms import ModelSpec, Price

UNKNOWN_WINDOW = 32_000
OLLAMA_WINDOW = 8_192


async def describe_model(endpoint: Endpoint) -> ModelSpec:
    litellm = await library.litellm()
    try:
        bare_name, provider, *_ = litellm.get_llm_provider(endpoint.model)
    except litellm.BadRequestError:
        raise UsageError(
            f"{endpoint.model_setting}: {endpoint.model!r} names no provider; write it like "
            "openai/NAME (any OpenAI-compatible server), openrouter/NAME or ollama_chat/NAME"
        ) from None
    if endpoint.is_ollama:
        window, price = OLLAMA_WINDOW, Price(prompt=0, completion=0)
        return ModelSpec(
            name=endpoint.model, window=endpoint.window or window, price=endpoint.price or price
        )
    listed = litellm.model_cost.get(endpoint.model) or litellm.model_cost.get(bare_name) or {}
    if listed.get("litellm_provider") != provider:
        listed = {}
    prompt, completion = listed.get("input_cost_per_token"), listed.get("output_cost_per_token")
    listed_price = None
    if prompt is not None and completion is not None:
        listed_price = Price(prompt=prompt * 1e6, completion=completion * 1e6)
    return ModelSpec(
        name=endpoint.model,
        window=endpoint.window or listed.get("max_input_tokens") or UNKNOWN_WINDOW,
        price=endpoint.price or listed_price,
    )
