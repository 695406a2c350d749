"""One request to a model, through litellm."""

import asyncio
import contextlib
import json
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any

from briefwire.bus.pacing import Pacer
from briefwire.errors import Unanswered
from briefwire.models import library
from briefwire.models.endpoints import Endpoint
from briefwire.models.failures import as_failure
from briefwire.schemas.base import Record
from briefwire.schemas.briefing import Usage
from briefwire.schemas.terms import ModelSpec
from briefwire.text.tokens import count_tokens

# Options that some servers reject, and the words by which their errors name them.
_OPTIONAL = {
    "response_format": r"response.?format|json.?schema|structured|grammar",
    "temperature": r"temperature",
    "no_reasoning": r"reasoning|think",
}


@dataclass(frozen=True, kw_only=True)
class Question:
    instructions: str
    material: str
    schema: dict[str, Any]
    max_tokens: int


class Completion(Record):
    text: str
    cut_off: bool = False


class Provider:
    """One endpoint, its queue, and what this process has learnt that it rejects."""

    def __init__(self, endpoint: Endpoint, pacer: Pacer, timeout: float) -> None:
        self.endpoint = endpoint
        self._pacer = pacer
        self._timeout = timeout
        self._slots = asyncio.Semaphore(endpoint.concurrency)
        self._rejected: set[str] = set()

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Wait for this endpoint's queue and rate limit."""
        endpoint = self.endpoint
        await library.litellm()
        async with self._slots:
            if rate := endpoint.requests_per_minute:
                await self._pacer.wait(f"{endpoint.model} {endpoint.base_url}", 60 / rate)
            yield

    async def complete(self, spec: ModelSpec, question: Question) -> tuple[Completion, Usage]:
        litellm = await library.litellm()
        while True:
            options = [name for name in _OPTIONAL if name not in self._rejected]
            try:
                async with asyncio.timeout(self._timeout):
                    response = await litellm.acompletion(**self._request(spec, question, options))
                return _read(response, spec, question)
            except TimeoutError:
                raise Unanswered(
                    f"the model {spec.name} gave no reply in {self._timeout:.0f} s "
                    "(BRIEFWIRE_MODEL_TIMEOUT)"
                ) from None
            except Exception as error:
                if not (named := _rejected_option(error, options)):
                    raise as_failure(error, self.endpoint) from None
                self._rejected.add(named)

    def _request(self, spec: ModelSpec, question: Question, options: list[str]) -> dict[str, Any]:
        endpoint, instructions = self.endpoint, question.instructions
        request: dict[str, Any] = {
            "model": spec.name,
            "api_base": endpoint.base_url,
            # OpenAI's client insists on a key even for a local server that wants none.
            "api_key": endpoint.key or ("none" if endpoint.base_url else None),
            "max_tokens": question.max_tokens,
            "timeout": self._timeout + 1,
            "max_retries": 0,
        }
        if "response_format" in options:
            schema = {"name": question.schema["title"], "schema": question.schema, "strict": True}
            request["response_format"] = {"type": "json_schema", "json_schema": schema}
        else:
            instructions += schema_note(question.schema)
        if "temperature" in options:
            request["temperature"] = 0.2
        if "no_reasoning" in options and endpoint.is_ollama:
            request["reasoning_effort"] = "none"
        if "no_reasoning" in options and spec.name.startswith("openrouter/"):
            request["extra_body"] = {"reasoning": {"enabled": False}}
        if endpoint.is_ollama:
            # Ollama's own default is smaller, and it drops the front of a long prompt silently.
            request["num_ctx"] = spec.window
        request["messages"] = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": question.material},
        ]
        return request


def schema_note(schema: dict[str, Any]) -> str:
    return f"\n\nReply with one JSON object that fits this schema:\n{json.dumps(schema)}"


def _rejected_option(error: Exception, options: list[str]) -> str | None:
    if getattr(error, "status_code", None) not in (400, 422):
        return None
    return next((name for name in options if re.search(_OPTIONAL[name], str(error), re.I)), None)


def _read(response: Any, spec: ModelSpec, question: Question) -> tuple[Completion, Usage]:
    choice = response.choices[0]
    text = (choice.message.content or "").encode(errors="replace").decode()
    # A server that ignores `max_tokens` must not fill the log.
    longest = question.max_tokens * 12
    completion = Completion(
        text=text[:longest], cut_off=choice.finish_reason == "length" or len(text) > longest
    )
    counted = getattr(response, "usage", None)
    sent = question.instructions + question.material
    prompt_tokens = getattr(counted, "prompt_tokens", 0) or count_tokens(sent)
    completion_tokens = getattr(counted, "completion_tokens", 0) or count_tokens(text)
    cost = getattr(counted, "cost", None)
    if not isinstance(cost, int | float):
        cost = spec.price.of(prompt_tokens, completion_tokens) if spec.price else None
    usage = Usage(
        model_calls=1,
        prompt_tokens=prompt_tokens,
        completion_tokens=completion_tokens,
        cost_usd=cost,
    )
    return completion, usage
