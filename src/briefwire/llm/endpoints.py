"""Which model serves each tier, and where."""

import re
from dataclasses import dataclass, field
from typing import get_args
from urllib.parse import urlsplit

from briefwire.environment import ENV_FILE, Environment, Lookup
from briefwire.errors import UsageError
from briefwire.schemas.limits import Price, Tier

TIERS: tuple[Tier, ...] = get_args(Tier)
OPENROUTER_DEFAULTS: dict[Tier, str] = {
    "small": "openrouter/qwen/qwen3.6-27b",
    "medium": "openrouter/moonshotai/kimi-k2.6",
    "large": "openrouter/z-ai/glm-5.2",
}

_USUAL_URLS = {"openrouter": "https://openrouter.ai/api/v1", "ollama": "http://localhost:11434"}
_HOSTED = r"claude|gemini|gpt-(?!oss)|\bo\d\b|/responses/"
# For others, such as Bedrock and Vertex, litellm adds credentials that it finds on the machine.
_SEND_ONLY_THEIR_KEY = (
    "anthropic",
    "azure",
    "hosted_vllm",
    "litellm_proxy",
    "lm_studio",
    "ollama",
    "openai",
    "openrouter",
)
# Without a key, litellm signs in to these by other means.
_CREDENTIALS = {
    "bedrock": "AWS_ACCESS_KEY_ID or AWS_PROFILE",
    "gemini": "GEMINI_API_KEY",
    "vertex_ai": "GOOGLE_APPLICATION_CREDENTIALS",
}


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    model: str
    model_setting: str
    base_url: str | None
    key: str | None = field(repr=False)
    key_setting: str
    """Where the key is, or would be, for a message."""
    finds_credentials: bool
    """No key is set, and litellm may look for this machine's own credentials."""
    window: int | None
    price: Price | None
    requests_per_minute: int | None
    concurrency: int

    @property
    def provider(self) -> str:
        return provider_of(self.model)

    @property
    def is_ollama(self) -> bool:
        return self.provider == "ollama"

    @property
    def is_openrouter(self) -> bool:
        return self.provider == "openrouter"

    @property
    def is_own_server(self) -> bool:
        """It speaks as OpenAI does, and is no proxy for one of the large hosted models."""
        if not self.base_url or (self.provider == "openai" and re.search(_HOSTED, self.model)):
            return False
        return self.model.startswith(("openai/", "hosted_vllm/"))

    @property
    def needs_litellm(self) -> bool:
        """The others take a request as it is, and are spared the import."""
        return not (self.is_openrouter or self.is_own_server)


def provider_of(model: str) -> str:
    """As it stands in the name of the provider's own settings."""
    provider, slash, _ = model.partition("/")
    if not slash:
        return "anthropic" if model.startswith("claude") else "openai"
    return provider.removesuffix("_chat")


def endpoints(environment: Environment) -> dict[Tier, Endpoint]:
    """One for every tier, or none at all. A tier without a model borrows the strongest one set."""
    read = {tier: _TierSettings(environment, tier).read() for tier in TIERS}
    found = {tier: endpoint for tier, endpoint in read.items() if endpoint}
    return {tier: found.get(tier) or [*found.values()][-1] for tier in TIERS} if found else {}


class _TierSettings:
    def __init__(self, environment: Environment, tier: Tier) -> None:
        self._environment = environment
        self._tier = tier

    def read(self) -> Endpoint | None:
        if not (model := self._model()):
            return None
        provider = provider_of(model)
        address = self._or_providers("_BASE_URL", f"{provider.upper()}_API_BASE", self._environment)
        self._check_file(model, address)
        keys = self._environment.keys_for(address)
        key_setting = self._or_providers("_API_KEY", f"{provider.upper()}_API_KEY", keys)
        where = f" in {ENV_FILE}" if self._environment.is_from_file(address) else ""
        key = _key(key_setting, keys)
        finds_credentials = provider in _CREDENTIALS and not key
        # A local server works through its queue in turn, and the wait would count as a timeout.
        concurrency = 1 if provider == "ollama" else 32
        return Endpoint(
            model=model,
            model_setting=self._name(""),
            base_url=self._base_url(address, provider),
            key=key,
            key_setting=_CREDENTIALS[provider] if finds_credentials else key_setting + where,
            finds_credentials=finds_credentials,
            window=self._number("_WINDOW", least=2048),
            price=self._price(),
            requests_per_minute=self._number("_REQUESTS_PER_MINUTE", least=1),
            concurrency=self._number("_CONCURRENCY", least=1) or concurrency,
        )

    def _model(self) -> str | None:
        if model := self._value(""):
            # The `ollama/` route reports a reply that was cut off as complete.
            return re.sub(r"^ollama/", "ollama_chat/", model)
        return OPENROUTER_DEFAULTS[self._tier] if self._environment("OPENROUTER_API_KEY") else None

    def _check_file(self, model: str, address: str) -> None:
        """Refuses an address from the file that litellm might send the user's credentials to."""
        is_from_file, name = self._environment.is_from_file, self._name("")
        if is_from_file(name) and "://" in model:
            raise UsageError(f"{name} in {ENV_FILE} cannot hold an address; name the model alone")
        if is_from_file(address) and (provider := provider_of(model)) not in _SEND_ONLY_THEIR_KEY:
            raise UsageError(
                f"{address} in {ENV_FILE} could be sent this machine's credentials for "
                f"{provider}; if you trust that address, set it in the environment"
            )

    def _base_url(self, name: str, provider: str) -> str | None:
        if not (url := self._environment(name)):
            return _USUAL_URLS.get(provider)
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise UsageError(f"{name} must be an address like http://localhost:8000/v1")
        if parts.username is not None:
            raise UsageError(f"{name} cannot hold a password; put it in BRIEFWIRE_MODEL_API_KEY")
        url = url.rstrip("/").removesuffix("/chat/completions")
        # litellm adds the whole path for these.
        return url.removesuffix("/v1") if provider in ("ollama", "anthropic") else url

    def _or_providers(self, suffix: str, providers_own: str, lookup: Lookup) -> str:
        ours = self._name(suffix, lookup)
        return ours if lookup(ours) or not lookup(providers_own) else providers_own

    def _name(self, suffix: str, lookup: Lookup | None = None) -> str:
        general = f"BRIEFWIRE_MODEL{suffix}"
        own = f"{general}_{self._tier.upper()}"
        return own if (lookup or self._environment)(own) else general

    def _value(self, suffix: str) -> str | None:
        return self._environment(self._name(suffix))

    def _number(self, suffix: str, least: int) -> int | None:
        text = self._value(suffix)
        if text and not (re.fullmatch(r"[0-9]{1,12}", text) and int(text) >= least):
            raise UsageError(f"{self._name(suffix)} must be a whole number, {least} or more")
        return int(text) if text else None

    def _price(self) -> Price | None:
        if not (text := self._value("_PRICE")):
            return None
        try:
            prompt, completion = map(float, text.split(","))
        except ValueError:
            prompt = completion = -1
        if not (0 <= prompt < 1e6 and 0 <= completion < 1e6):
            raise UsageError(
                f"{self._name('_PRICE')} must be the dollars for a million prompt tokens and for "
                "a million reply tokens, such as 0.5,2"
            )
        return Price(prompt=prompt, completion=completion)


def _key(name: str, lookup: Lookup) -> str | None:
    # An HTTP client would quote such a key in its complaint about the header.
    if (key := lookup(name)) and not (key.isascii() and key.isprintable()):
        raise UsageError(f"{name} holds a character that no key has; copy it again")
    return key
