"""What a provider's error means for the call, and what the user can do about it."""

import re

from briefwire.errors import (
    Busy,
    Failure,
    Refused,
    TooLarge,
    Transient,
    Unanswered,
)
from briefwire.llm.endpoints import Endpoint
from briefwire.llm.explanations import explanation
from briefwire.web.failures import retry_after

_TOO_LARGE = (
    r"context.(length|window|size)|too (large|long|many tokens)|reduce the length"
    r"|max(imum)?.(completion.|output.)?tokens.{0,60}(exceed|at most|less than|must be)"
    r"|exceeds the maximum number of tokens"
)
_SCHEMA_TOO_LARGE = r"(grammar|schema) is too"
# Plain rate limits mention billing and quotas too, and must not end a run.
_NO_CREDIT = (
    r"insufficient.(quota|credit|balance|funds)|credit balance|key limit exceeded"
    r"|reached your .{0,30}API usage limits"
)
_NO_CREDIT_CODES = r"insufficient_quota|credit_balance_exhausted|\w+_(spend|usage)_limit_\w+"
_WRONG_KEY = (
    r"(invalid|incorrect|missing|expired|no).{0,12}api.?key"
    r"|api.?key.{0,30}(invalid|not valid|expired|must be set|required)"
    r"|unable to locate credentials|default credentials were not found|invalid_grant"
)
_BLOCKED = (
    r"request (was )?blocked|been blocked|guardrail|moderation|flagged"
    r"|content.?(filter|policy|management)"
)
_BLOCKED_CODES = r"content_filter|content_policy_violation|refusal"
_NO_MODEL = r"not a valid model|model .{0,80}(not found|does not exist)|model identifier is invalid"
_UNREACHABLE = r"connection error|cannot connect|connection refused|connect call failed"
_TOKEN_LIMIT = "is rate limited in tokens a minute"
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_DURATION = r"(\d{1,9}(?:\.\d+)?) ?(ms|s|m|h)"


class BadRequest(Failure):
    """The endpoint will not take the request, for no reason that we know."""


class ProviderError(Exception):
    """An error as the provider gave it. It may quote the key, so it is never shown as it is."""

    def __init__(
        self, said: str, status: object = None, *, body: str = "", retry_after: str | None = None
    ) -> None:
        super().__init__()
        self.said = " ".join(said.split())
        self.status = status if isinstance(status, int) and status >= 400 else 500
        self.body = body
        """litellm's text can leave out all of the body but its message."""
        self.retry_after = retry_after


class NotSent(ProviderError):
    """litellm would not send the request."""


def as_failure(error: ProviderError, endpoint: Endpoint) -> Failure:
    status, said = error.status, error.said
    model, why = f"the model {endpoint.model}", f"({explanation(said, endpoint)})"
    whole = f"{said} {error.body}"
    wait = _wait(error, whole)

    def says(pattern: str) -> bool:
        # Further on, an error may quote the prompt, which can say anything.
        return re.search(pattern, said[:600], re.IGNORECASE) is not None

    def has_code(pattern: str) -> bool:
        return re.search(rf"""(code|type)["']: ?["']({pattern})["']""", whole) is not None

    if status in (400, 403) and (says(_BLOCKED) or has_code(_BLOCKED_CODES)):
        return Failure(f"{model} refused this request for its content {why}")
    if status == 402 and re.search(r"in.flight", whole, re.IGNORECASE):
        return Busy(f"{model} has too many calls in flight for the key's credit {why}", wait)
    # Google words every limit as a spent quota, even one that passes in a minute.
    is_passing = re.search(r"RESOURCE_EXHAUSTED|retry|per.?minute", whole, re.IGNORECASE)
    over_quota = says("exceeded your current quota") and (not is_passing or says(r"limit: 0\b"))
    is_spent = status == 402 or (status == 429 and has_code(_NO_CREDIT_CODES))
    if is_spent or says(_NO_CREDIT) or over_quota:
        return Refused(f"{model} has no credit on the key in {endpoint.key_setting} {why}")
    if status == 429 and _is_daily(whole, wait, endpoint):
        return Refused(
            f"{model} has used up its daily quota {why}; "
            f"wait for it to reset, or change {endpoint.model_setting}"
        )
    if status in (401, 403) or (status != 429 and says(_WRONG_KEY)):
        return Refused(f"{model} refused the key {why}; check {endpoint.key_setting}")
    if status == 404 and says(r"max.price"):
        return Refused(
            f"{model} is not served at its known price {why}; raise BRIEFWIRE_MODEL_PRICE"
        )
    if status == 404 and says(r"data.policy|privacy"):
        return Refused(f"{model} is ruled out by the account's privacy settings {why}")
    if status == 404 or says(_NO_MODEL):
        return Refused(
            f"{model} was not found {why}; check {endpoint.model_setting} and its base URL"
        )
    if status in (408, 504):
        return Unanswered(f"{model} did not answer in time")
    too_large = says(r"too large" if status == 429 else _TOO_LARGE) and not says(_SCHEMA_TOO_LARGE)
    if status == 413 or too_large or has_code("context_length_exceeded") or _over_quota_alone(said):
        return TooLarge(f"the request was too large for {model} {why}")
    if status == 429:
        limit = _TOKEN_LIMIT if says(r"tokens per min|\bTPM\b") else "is rate limited"
        return Busy(f"{model} {limit} {why}", wait)
    if status >= 500 and wait:
        return Busy(f"{model} is overloaded {why}", wait)
    if status >= 500 and says(_UNREACHABLE):
        return Transient(f"{model} cannot be reached; check BRIEFWIRE_MODEL_BASE_URL")
    # Bedrock answers 424 when the model itself fails.
    if status >= 500 or status == 424:
        return Transient(f"{model} failed {why}")
    return BadRequest(f"{model} refused the request {why}")


def is_out_of_tokens(failure: Failure) -> bool:
    """Told by its words, which are all that a stored failure keeps."""
    return _TOKEN_LIMIT in str(failure)


def _is_daily(said: str, wait: float | None, endpoint: Endpoint) -> bool:
    # Gemini can ask for a wait of seconds even then. OpenRouter has other hosts to turn to.
    if re.search(r"quotaId\W{1,8}\w*(PerDay|Daily)", said):
        return not endpoint.is_openrouter
    # A daily limit that names a wait comes back bit by bit.
    return wait is None and re.search(r"(tokens|requests|models)[ -]per[ -]day", said) is not None


def _wait(error: ProviderError, said: str) -> float | None:
    """The seconds that the provider asks for, in a header or else anywhere in the body."""
    if (seconds := retry_after(error.retry_after)) is not None:
        return seconds
    lead = r"(?:retry.?delay\W{1,8}|(?:retry|try again) (?:in|after) )"
    if not (asked := re.search(rf"{lead}((?:{_DURATION})+)", said, re.IGNORECASE)):
        return None
    return sum(float(n) * _SECONDS[unit] for n, unit in re.findall(_DURATION, asked[1].lower()))


def _over_quota_alone(said: str) -> bool:
    """No wait helps a request that is larger than a whole minute's quota."""
    match = re.search(r"limit:? (\d{1,12}).{0,40}?requested:? ~?(\d{1,12})", said, re.IGNORECASE)
    return match is not None and int(match[2]) > int(match[1])
