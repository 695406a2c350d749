"""A provider's own words for an error, made fit to show."""

import contextlib
import json
import os
import re

from briefwire.llm.endpoints import Endpoint
from briefwire.web.replies import at

_LONGEST = 360
_SHORTEST_SECRET = 8
_LITELLMS_WORDS = r"^((litellm\.)?\w*(Error|Exception)\s*[:-]?\s+(- )?)+"


def explanation(said: str, endpoint: Endpoint) -> str:
    """From the body of the reply, which litellm wraps in words of its own."""
    words = _without_secrets(" ".join(_message(said).split()), endpoint)
    return "".join(filter(str.isprintable, words))[:_LONGEST] or "it gave no reason"


def _message(said: str) -> str:
    with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
        body, _ = json.JSONDecoder().raw_decode(said, said.index("{"))
        error = body.get("error", body)
        # OpenRouter passes on the body of the host that it chose.
        if isinstance(hosts := at(error, "metadata", "raw"), str):
            return _message(hosts)
        return error if isinstance(error, str) else str(error["message"])
    return re.sub(_LITELLMS_WORDS, "", said)


def _without_secrets(words: str, endpoint: Endpoint) -> str:
    # For some providers litellm finds the credentials in the environment by itself.
    named = (v for name, v in os.environ.items() if re.search("_KEY|_TOKEN|_SECRET", name))
    secrets = {value for value in named if len(value) >= _SHORTEST_SECRET} | {endpoint.key or ""}
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        words = words.replace(secret, "[key]")
    # A token that litellm fetched is unknown here, and OpenAI shows both ends of a wrong key.
    unknown = r"(?<=Bearer )\S{16,}|(?<![\w-])[\w-]+\*{4,}[\w-]*"
    words = re.sub(unknown, "[key]", words)
    return re.sub(r"(?<=://)[^/\s]*@", "", words)
