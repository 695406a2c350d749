"""The two ways to a model. Each gives a reply in OpenAI's form, or raises `ProviderError`."""

import json
from typing import Any

import httpx

from briefwire.errors import NotConfigured, Transient
from briefwire.llm import litellm_import
from briefwire.llm.endpoints import Endpoint
from briefwire.llm.explanations import explanation
from briefwire.llm.failures import NotSent, ProviderError
from briefwire.web.failures import as_failure
from briefwire.web.replies import BadReply, at, json_object, post

Json = dict[str, Any]


async def directly(http: httpx.AsyncClient, endpoint: Endpoint, fields: Json) -> Json:
    """The caller limits the time."""
    body = fields | {"model": fields["model"].partition("/")[2]}
    body |= body.pop("extra_body", {})
    if endpoint.is_openrouter:
        body["usage"] = {"include": True}  # For what the call cost.
    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    try:
        response = await post(http, f"{endpoint.base_url}/chat/completions", body, headers)
        if not response.is_success:
            wait = response.headers.get("retry-after")
            raise ProviderError(response.text, response.status_code, retry_after=wait)
        reply = json_object(response)
    except httpx.ConnectError as error:
        raise Transient(
            f"the model {endpoint.model} cannot be reached ({as_failure(error)}); "
            "check BRIEFWIRE_MODEL_BASE_URL"
        ) from None
    except httpx.HTTPError as error:
        raise ProviderError(str(as_failure(error))) from None
    except BadReply as flaw:
        raise ProviderError(str(flaw)) from None
    # OpenRouter has already sent its 200 by the time that a model fails.
    choice = at(reply, "choices", 0)
    if fault := reply.get("error") or at(choice, "error"):
        raise ProviderError(json.dumps({"error": fault}), at(fault, "code"))
    if at(choice, "finish_reason") == "error":
        raise ProviderError("it stopped with an error")
    return reply


async def through_litellm(endpoint: Endpoint, fields: Json, timeout: float) -> Json:
    litellm = await litellm_import.litellm()
    if endpoint.is_ollama:
        # litellm looks an unlisted model up with a request that blocks the event loop.
        listing = {"litellm_provider": "ollama_chat", "mode": "chat"}
        litellm.model_cost.setdefault(fields["model"], listing)
    # OpenAI's client insists on a key even for a local server that wants none.
    needs_stand_in = endpoint.base_url and not endpoint.finds_credentials
    try:
        response = await litellm.acompletion(
            **fields,
            api_base=endpoint.base_url,
            api_key=endpoint.key or ("none" if needs_stand_in else None),
            max_retries=0,
            drop_params=False,
            timeout=timeout,
        )
    except Exception as error:
        kind = NotSent if isinstance(error, litellm.UnsupportedParamsError) else ProviderError
        headers = getattr(error, "litellm_response_headers", None) or {}
        failed = kind(
            str(error),
            getattr(error, "status_code", None),
            body=str(getattr(error, "body", "")),
            retry_after=headers.get("retry-after"),
        )
        if failed.status >= 500 and _lacks_package(error):
            raise NotConfigured(
                f"the model {endpoint.model} needs a package that is not installed "
                f"({explanation(failed.said, endpoint)})"
            ) from None
        raise failed from None
    reply: Json = response.model_dump(warnings=False)
    return reply


def _lacks_package(error: BaseException | None) -> bool:
    """litellm reports a failed import as a failed connection."""
    return error is not None and (
        isinstance(error, ImportError) or _lacks_package(error.__context__)
    )
