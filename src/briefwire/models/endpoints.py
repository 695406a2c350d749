"""Which model serves each tier, and where."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import get_args

from briefwire.errors import UsageError
from briefwire.schemas.terms import Price, Tier

Lookup = Callable[[str], str | None]

TIERS: tuple[Tier, ...] = get_args(Tier)
OPENROUTER_DEFAULTS: dict[Tier, str] = {
    "small": "openrouter/qwen/qwen3.6-27b",
    "medium": "openrouter/moonshotai/kimi-k2.6",
    "large": "openrouter/z-ai/glm-5.2",
}


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    model: str
    model_setting: str
    base_url: str | None
    key: str | None = field(repr=False)
    key_setting: str
    window: int | None
    price: Price | None
    requests_per_minute: float | None
    concurrency: int

    @property
    def is_ollama(self) -> bool:
        return self.model.startswith("ollama_chat/")


def endpoints(lookup: Lookup) -> dict[Tier, Endpoint]:
    """One for every tier, or none at all. A tier without a model borrows the strongest one set."""
    found = {tier: endpoint for tier in TIERS if (endpoint := _TierSettings(lookup, tier).read())}
    return {tier: found.get(tier) or [*found.values()][-1] for tier in TIERS} if found else {}


class _TierSettings:
    def __init__(self, lookup: Lookup, tier: Tier) -> None:
        self._lookup = lookup
        self._tier = tier

    def read(self) -> Endpoint | None:
        model, base_url = self._value(""), self._value("_BASE_URL")
        if not model and not base_url and self._lookup("OPENROUTER_API_KEY"):
            model = OPENROUTER_DEFAULTS[self._tier]
        if not model:
            return None
        if base_url and not base_url.startswith(("http://", "https://")):
            raise UsageError(f"{self._name('_BASE_URL')} must begin with http:// or https://")
        # The `ollama/` route reports a reply that was cut off as complete.
        model = (
            model.replace("ollama/", "ollama_chat/", 1) if model.startswith("ollama/") else model
        )
        provider_key = f"{model.partition('/')[0].upper()}_API_KEY"
        own_key = self._value("_API_KEY") or not self._lookup(provider_key)
        key_setting = self._name("_API_KEY") if own_key else provider_key
        # A local server works through its queue in turn, and the wait would count as a timeout.
        concurrency = 2 if model.startswith("ollama") else 32
        return Endpoint(
            model=model,
            model_setting=self._name(""),
            base_url=base_url,
            key=self._lookup(key_setting),
            key_setting=key_setting,
            window=int(window) if (window := self._number("_WINDOW", least=2048)) else None,
            price=self._price(),
            requests_per_minute=self._number("_REQUESTS_PER_MINUTE", least=1),
            concurrency=int(self._number("_CONCURRENCY", least=1) or concurrency),
        )

    def _name(self, suffix: str) -> str:
        general = f"BRIEFWIRE_MODEL{suffix}"
        own = f"{general}_{self._tier.upper()}"
        return own if self._lookup(own) else general

    def _value(self, suffix: str) -> str | None:
        return self._lookup(self._name(suffix))

    def _number(self, suffix: str, least: int) -> float | None:
        text = self._value(suffix)
        if text and not (text.isascii() and text.isdigit() and int(text) >= least):
            raise UsageError(f"{self._name(suffix)} must be a whole number, {least} or more")
        return float(text) if text else None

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
