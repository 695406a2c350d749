"""What a caller asks for. The same checks serve the command line, Python and the bus."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    AliasChoices,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from briefwire.schemas.base import Record

MAX_TOPIC_CHARACTERS = 10_000
MAX_REQUEST_BYTES = 256 * 1024
MAX_ROUNDS = 10
MAX_PAGES_PER_ROUND = 100
MAX_ANGLES = 20
MAX_RECENCY_DAYS = 36_500

Depth = Literal["quick", "standard", "deep"]
Category = Literal["product", "comparison", "howto", "factcheck", "landscape"]

_DAYS = {"": 1, "d": 1, "w": 7, "mo": 30, "y": 365}
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}


def _days(value: Any) -> Any:
    match = re.fullmatch(r"([0-9]{1,6})\s*([a-z]*)", str(value).strip().lower())
    if not match or match[2] not in _DAYS or int(match[1]) == 0:
        raise ValueError(f"{value!r} is not a period; write it like 30d, 2w, 2mo, 1y or 45")
    return int(match[1]) * _DAYS[match[2]]


def _seconds(value: Any) -> Any:
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)\s*([a-z]*)", str(value).strip().lower())
    if not match or match[2] not in _SECONDS or float(match[1]) == 0:
        raise ValueError(f"{value!r} is not a duration; write it like 90s, 30m or 2h")
    return float(match[1]) * _SECONDS[match[2]]


def _items(value: Any) -> Any:
    """Accept one comma-separated string, or a list of them, as people type both."""
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list | tuple) or not all(isinstance(v, str) for v in values):
        return value
    parts = (part.strip().lower() for text in values for part in text.split(","))
    return tuple(dict.fromkeys(part for part in parts if part))


def _domain(value: str) -> str:
    host = urlsplit(value if "//" in value else f"//{value}").hostname or ""
    host = host.removeprefix("*.").removeprefix("www.").strip(".")
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*", host):
        raise ValueError(f"{value!r} is not a domain; write it like example.com")
    return host.encode("idna").decode()


def _text(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Lone surrogates come from a shell in another encoding, and cannot be stored as JSON.
    value = value.encode(errors="replace").decode()
    value = re.sub(r"[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]", "", value).strip()
    if len(value) > MAX_TOPIC_CHARACTERS:
        raise ValueError(f"is longer than the limit of {MAX_TOPIC_CHARACTERS:,} characters")
    return value


def _not_empty(value: str) -> str:
    if not any(character.isalnum() for character in value):
        raise ValueError("is empty; give it at least one word")
    return value


def _language(value: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", value):
        raise ValueError(f"{value!r} is not a language code; write it like en, de or pt-BR")
    primary, *rest = re.split("[-_]", value)
    return "-".join([primary.lower(), *rest])


Text = Annotated[str, BeforeValidator(_text)]
Words = Annotated[Text, AfterValidator(_not_empty)]
Seconds = Annotated[float, BeforeValidator(_seconds)]
Language = Annotated[str, AfterValidator(_language)]
Names = Annotated[tuple[str, ...], BeforeValidator(_items)]
Domains = Annotated[tuple[Annotated[str, AfterValidator(_domain)], ...], BeforeValidator(_items)]


class Angle(Record):
    """One line of inquiry chosen by the caller. `"NAME:PROMPT"` is accepted for it."""

    model_config = ConfigDict(extra="forbid")

    name: Words
    prompt: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        name, _, prompt = value.partition(":")
        return {"name": name, "prompt": prompt}


class ResearchRequest(Record):
    """A topic and how to research it. Fields are named as the flags of `briefwire research`."""

    model_config = ConfigDict(extra="forbid")

    topic: Words
    id: Annotated[str, StringConstraints(min_length=1, max_length=256)] | None = None
    """Requests with the same id are one run."""
    focus: Text = ""
    recency: Annotated[int, Field(le=MAX_RECENCY_DAYS), BeforeValidator(_days)] | None = None
    """In days."""
    documents: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{32}$")] | None = None
    """The id of an upload; never a path."""
    sources: Names = ()
    depth: Depth = "standard"
    max_sources: Annotated[int, Field(ge=1, le=MAX_PAGES_PER_ROUND)] | None = None
    rounds: Annotated[int, Field(ge=1, le=MAX_ROUNDS)] | None = None
    angles: tuple[Angle, ...] = Field(
        (), max_length=MAX_ANGLES, validation_alias=AliasChoices("angles", "angle")
    )
    category: Category | None = None
    language: Language | None = None
    include_domains: Domains = Field(
        (), validation_alias=AliasChoices("include_domains", "include_domain")
    )
    exclude_domains: Domains = Field(
        (), validation_alias=AliasChoices("exclude_domains", "exclude_domain")
    )
    budget_usd: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    budget_tokens: Annotated[int, Field(ge=0)] | None = None
    timeout: Seconds | None = None
    """In seconds."""
    review: bool = False
    fresh: bool = False
    callback_url: Annotated[str, StringConstraints(pattern=r"^https?://\S{1,2000}$")] | None = None
    """Gets a signed message when the run ends."""

    @model_validator(mode="after")
    def _within_size(self) -> "ResearchRequest":
        if len(self.model_dump_json().encode()) > MAX_REQUEST_BYTES:
            raise ValueError(f"the request is over the limit of {MAX_REQUEST_BYTES // 1024} KB")
        return self


def first_problem(error: ValidationError) -> tuple[str, str]:
    """The field at fault and what is wrong with it, fit for one line."""
    problem = error.errors()[0]
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        message = "is not a known field"
    return ".".join(map(str, problem["loc"])), message[0].lower() + message[1:]
