"""What spans say, in OpenTelemetry's messaging and GenAI conventions."""

import json

from briefwire.bus.subjects import Address
from briefwire.schemas.internal import CallFinished, CallStarted

Attributes = dict[str, str | int | float]


def of_attempt(duty: str, address: Address) -> Attributes:
    return {
        "messaging.system": "nats",
        "messaging.operation.type": "process",
        "messaging.destination.name": str(address),
        "messaging.consumer.group.name": duty,
        "briefwire.run": address.run,
        "briefwire.round": address.round,
    }


def of_call(call: CallStarted, request: str | None) -> tuple[str, Attributes]:
    """The span's name and attributes. `request` is None unless its text was asked for."""
    described: Attributes = {
        "briefwire.run": call.run,
        "briefwire.step": call.step,
        "briefwire.attempt": call.attempt,
    }
    if not call.model:
        text: Attributes = {} if request is None else {"briefwire.query": request}
        return f"search {call.service}", {**described, "briefwire.source": call.service, **text}
    provider, slash, model = call.model.partition("/")
    described |= {
        "briefwire.tier": call.service,
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider if slash else "litellm",
        "gen_ai.request.model": model or call.model,
        "gen_ai.request.max_tokens": call.ceiling.completion_tokens,
        "gen_ai.output.type": "json",
    }
    if request is not None:
        message = {"role": "user", "parts": [{"type": "text", "content": request}]}
        described["gen_ai.input.messages"] = json.dumps([message], ensure_ascii=False)
    return f"chat {model or call.model}", described


def of_result(call: CallFinished, with_text: bool) -> Attributes:
    described: Attributes = {}
    if call.usage.model_calls:
        described["gen_ai.usage.input_tokens"] = call.usage.prompt_tokens
        described["gen_ai.usage.output_tokens"] = call.usage.completion_tokens
        if call.usage.cost_usd is not None:
            described["briefwire.cost_usd"] = call.usage.cost_usd
    if with_text and call.reply:
        described["briefwire.reply"] = call.reply
    return described
