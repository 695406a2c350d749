"""What a provider's error means for the call, and what the user can do about it."""

import re

from briefwire.errors import Failure, Refused, Throttled, TooLarge, Transient, Unanswered
from briefwire.models.endpoints import Endpoint
from briefwire.web.failures import retry_after

_TOO_LARGE = re.compile(
    r"context.(length|window|size)|too (large|long|many tokens)|reduce the length"
    r"|max(imum)?.(completion.|output.)?tokens.{0,60}(exceed|at most|less than|must be)",
    re.IGNORECASE,
)
_NO_CREDIT = re.compile(
    r"insufficient.(quota|credit|balance|funds)|credit balance|current quota|billing", re.IGNORECASE
)
_WRONG_KEY = re.compile(r"api.?key", re.IGNORECASE)


def as_failure(error: Exception, endpoint: Endpoint) -> Failure:
    status = getattr(error, "status_code", None)
    said = _provider_words(error, endpoint)
    model = f"the model {endpoint.model}"
    if status == 402 or (status in (400, 403, 429) and _NO_CREDIT.search(said)):
        return Refused(f"{model} has no credit on the key in {endpoint.key_setting}")
    if status in (401, 403) or (status != 429 and _WRONG_KEY.search(said)):
        return Refused(f"{model} refused the key; check {endpoint.key_setting}")
    if status == 404 or re.search(r"not a valid model|model .{0,80} not found", said):
        return Refused(f"{model} was not found; check {endpoint.model_setting} and its base URL")
    if status == 413 or _TOO_LARGE.search(said) or _over_quota_alone(said):
        return TooLarge(f"the request was too large for {model}")
    if status in (408, 504):
        return Unanswered(f"{model} did not answer in time")
    wait = retry_after((getattr(error, "litellm_response_headers", None) or {}).get("retry-after"))
    if status == 429:
        return Throttled(f"{model} is rate limited", wait)
    if status is None or status >= 500:
        return Transient(f"{model} failed: {said[:200]}", wait)
    return Failure(f"{model} refused the request: {said[:200]}")


def _over_quota_alone(said: str) -> bool:
    """No wait helps a request that is larger than a whole minute's quota."""
    match = re.search(r"limit:? (\d+).{0,40}?requested:? ~?(\d+)", said, re.IGNORECASE)
    return match is not None and int(match[2]) > int(match[1])


def _provider_words(error: Exception, endpoint: Endpoint) -> str:
    said = re.sub(
        r"^(litellm\.)?(\w+(Error|Exception)\s*[:-]\s*)+", "", " ".join(str(error).split())
    )
    said = re.sub(r"(?<=://)[^/\s]*@", "", said)
    return said.replace(endpoint.key, "[key]") if endpoint.key else said
