"""How an outside service is reached: the client, and the address and keys that are set for it."""

import asyncio
import re
from collections.abc import Awaitable, Callable

import httpx

from briefwire.environment import Environment
from briefwire.source_names import url_setting
from briefwire.sources import Context, NotConfigured
from briefwire.web import USER_AGENT
from briefwire.web.transport import Transport

Pace = Callable[[str, float], Awaitable[object]]
"""Waits for a turn at the named service, whose requests start so many seconds apart."""


def source_client(timeout: float) -> httpx.AsyncClient:
    """The operator chose the addresses of sources and models, so it has no address guard."""
    return httpx.AsyncClient(
        transport=Transport(), timeout=timeout, headers={"User-Agent": USER_AGENT}
    )


def context_for(
    name: str, http: httpx.AsyncClient, environment: Environment, pace: Pace | None = None
) -> Context:
    """Without `pace`, there are no other replicas to take turns with."""
    variable = url_setting(name)
    url = environment(variable)
    if url and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url, re.IGNORECASE):
        raise NotConfigured(f"set {variable} to a base address, like http://localhost:8080")
    return Context(
        http=http,
        url=url and url.rstrip("/"),
        setting=environment.keys_for(variable),
        pace=lambda seconds: pace(name, seconds) if pace else asyncio.sleep(seconds),
    )
