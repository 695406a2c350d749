"""What a provider's error means for the call, and what the user can do about it."""

import os
import re

from briefwire.errors import Failure, Refused, Throttled, TooLarge, Transient, Unanswered
from briefwire.llm.endpoints import Endpoint
from briefwire.web.failures import retry_after

_TOO_LARGE = (
    r"context.(length|window|size)|too (large|long|many tokens)|reduce the length"
    r"|max(imum)?.(completion.|output.)?tokens.{0,60}(exceed|at most|less than|must be)"
)
# Plain rate limits mention billing and quotas too, and must not end a run.
_NO_CREDIT = (
    r"insufficient.(quota|credit|balance|funds)|credit balance|key limit exceeded"
    r"|exceeded your current quota(?!.*(retry|per.?minute))"
)
_WRONG_KEY = (
    r"(invalid|incorrect|missing|expired|no).{0,12}api.?key"
    r"|api.?key.{0,30}(invalid|not valid|expired|must be set|required)"
)
_NO_MODEL = r"not a valid model|model .{0,80}(not found|does not exist)"
_UNREACHABLE = r"connection error|cannot connect|connection refused|connect call failed"
_TOKEN_LIMIT = "is rate limited in tokens a minute"
_SHORTEST_SECRET = 8


class BadRequest(Failure):
    """The endpoint will not take the request, for no reason that we know."""


def as_failure(error: Exception, endpoint: Endpoint) -> Failure:
    status, said = _status(error), " ".join(str(error).split())
    model = f"the model {endpoint.model}"

    def says(pattern: str) -> bool:
        # Further on, an error may quote the prompt, which can say anything.
        return re.search(pattern, said[:600], re.IGNORECASE) is not None

    if status == 402 or says(_NO_CREDIT):
        return Refused(f"{model} has no credit on the key in {endpoint.key_setting}")
    if status == 403 and says(r"moderation|flagged"):
        return Failure(f"{model} refused the text as against its content policy")
    if status in (401, 403) or (status != 429 and says(_WRONG_KEY)):
        return Refused(f"{model} refused the key; check {endpoint.key_setting}")
    if status == 404 and says(r"max.price"):
        return Refused(f"{model} is not served at its known price; raise BRIEFWIRE_MODEL_PRICE")
    if status == 404 or says(_NO_MODEL):
        return Refused(f"{model} was not found; check {endpoint.model_setting} and its base URL")
    too_large = says(r"too large" if status == 429 else _TOO_LARGE)
    if status == 413 or too_large or _over_quota_alone(said):
        return TooLarge(f"the request was too large for {model}")
    if status in (408, 504):
        return Unanswered(f"{model} did not answer in time")
    wait = retry_after((getattr(error, "litellm_response_headers", None) or {}).get("retry-after"))
    if status == 429:
        limit = _TOKEN_LIMIT if says(r"tokens per min|\bTPM\b") else "is rate limited"
        return Throttled(f"{model} {limit}", wait)
    if status >= 500 and says(_UNREACHABLE):
        return Transient(f"{model} cannot be reached; check BRIEFWIRE_MODEL_BASE_URL")
    if status >= 500:
        return Transient(f"{model} failed: {_fit_to_show(said, endpoint)}", wait)
    return BadRequest(f"{model} refused the request: {_fit_to_show(said, endpoint)}")


def is_out_of_tokens(failure: Failure) -> bool:
    """Told by its words, which are all that a stored failure keeps."""
    return str(failure).endswith(_TOKEN_LIMIT)


def _status(error: BaseException) -> int:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) and status >= 400 else 500


def _over_quota_alone(said: str) -> bool:
    """No wait helps a request that is larger than a whole minute's quota."""
    match = re.search(r"limit:? (\d{1,12}).{0,40}?requested:? ~?(\d{1,12})", said, re.IGNORECASE)
    return match is not None and int(match[2]) > int(match[1])


def _fit_to_show(said: str, endpoint: Endpoint) -> str:
    # For some providers litellm finds the credentials in the environment by itself.
    named = (v for name, v in os.environ.items() if re.search("_KEY|_TOKEN|_SECRET", name))
    secrets = {value for value in named if len(value) >= _SHORTEST_SECRET} | {endpoint.key or ""}
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        said = said.replace(secret, "[key]")
    said = re.sub(r"(?<=://)[^/\s]*@", "", said)
    said = re.sub(r"^((litellm\.)?\w+(Error|Exception)\s*[:-]\s*)+", "", said)
    return "".join(filter(str.isprintable, said))[:200]
