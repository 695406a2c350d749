import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import aclosing
from datetime import date

from briefwire.bus.connection import Connection
from briefwire.bus.heartbeats import Heartbeats
from briefwire.bus.rate_limits import Pacer
from briefwire.bus.streams import SYNCING_SERVER, version_of
from briefwire.bus.subjects import SHARED
from briefwire.cli.destinations import settings_file
from briefwire.cli.terminal import say, show
from briefwire.errors import BriefwireError, Failure, NotConfigured, Transient, UsageError
from briefwire.llm.endpoints import TIERS
from briefwire.llm.metering import open_providers
from briefwire.llm.provider import Provider
from briefwire.llm.trial import try_model
from briefwire.pipeline.policy import allowed_sources
from briefwire.runs.damage import find_damage
from briefwire.runtime.connect import open_bus
from briefwire.runtime.logs import configure_logs
from briefwire.services.searchers.registry import open_sources
from briefwire.services.searchers.runner import Searcher
from briefwire.settings import Settings, load_settings
from briefwire.source_names import DOCUMENTS, known_sources, url_setting
from briefwire.sources import Query
from briefwire.text.phrases import counted
from briefwire.web.outside import source_client

Line = tuple[str, str, str]
"""What was looked at, its state, and the detail."""

READY, OFF, UNKNOWN, FAILED = "ready", "off", "unknown", "FAILED"

_TRIAL = "Apple"
"""A fruit, a company and a subject of papers, so that every source has something on it."""
_NAMES_A_SETTING = re.compile("[A-Z]+_[A-Z]+")

_ONE_SUBSCRIPTION_EACH = {
    "planner": "admit",
    "fetcher": "read-web",
    "synthesizer": "extract",
    "reporter": "report",
}


def doctor() -> int:
    """It makes one search on each source, and one call on each model. Exits 1 if a part failed."""
    settings = load_settings()
    configure_logs(settings.log_level or "critical")
    for line in settings_file(settings):
        say(line)

    async def report() -> int:
        failed = False
        for section in (_server, _models, _sources):
            async for subject, state, detail in section(settings):
                show(f"{subject:20} {state:7} {detail}".rstrip())
                failed |= state == FAILED
        return int(failed)

    return asyncio.run(report())


async def _server(settings: Settings) -> AsyncIterator[Line]:
    try:
        async with open_bus(settings, patience=10, say=say) as bus:
            version = bus.server_info["version"]
            if not settings.nats_url:
                yield "server", READY, f"nats-server {version}, private, in {settings.home}"
                yield _sync(bus)
                damage = await find_damage(bus, reading=True)
                yield ("store", FAILED, str(damage)) if damage else ("store", READY, "it is whole")
                return
            yield (
                "server",
                READY,
                f"nats-server {version}, shared; what follows it is this machine's",
            )
            yield _sync(bus)
            async for line in _workers(Heartbeats(bus, SHARED)):
                yield line
    except BriefwireError as error:
        yield "server", FAILED, str(error)


def _sync(bus: Connection) -> Line:
    risk = "a power cut can lose the last two minutes"
    if version_of(bus.server_info["version"]) < SYNCING_SERVER:
        how = "set BRIEFWIRE_NATS_SERVER to" if bus.private else "use sync_interval: always on"
        return "sync", OFF, f"the server does not sync each write, so {risk}; {how} 2.10 or later"
    if bus.private:
        return "sync", READY, "each write is synced to disk"
    return "sync", UNKNOWN, f"unless the server has sync_interval: always, {risk}"


async def _workers(heartbeats: Heartbeats) -> AsyncIterator[Line]:
    served = sorted(
        {s.source.name for s in await heartbeats.searchers() if s.source and not s.problem}
    )
    live = {
        name: await heartbeats.is_live(subscription)
        for name, subscription in _ONE_SUBSCRIPTION_EACH.items()
    }
    for name, running in {**live, "searchers": bool(served)}.items():
        detail = ", ".join(served) if name == "searchers" else ""
        start = f"start `briefwire worker {name}`"
        yield f"worker {name}", READY if running else FAILED, detail if running else start


async def _models(settings: Settings) -> AsyncIterator[Line]:
    async with source_client(settings.search_timeout) as http:
        try:
            providers = open_providers(settings, Pacer(Connection(patience=0)), http)
        except UsageError as error:
            yield "models", FAILED, str(error)
            return
        distinct = list(dict.fromkeys(providers.values()))
        tried = dict(zip(distinct, await asyncio.gather(*map(_try, distinct)), strict=True))
    unset = (OFF, "briefings only quote; set OPENROUTER_API_KEY or BRIEFWIRE_MODEL to have prose")
    for tier in TIERS:
        yield f"model {tier}", *(tried[providers[tier]] if providers else unset)


async def _try(provider: Provider) -> tuple[str, str]:
    try:
        spec = await try_model(provider)
    except BriefwireError as error:
        return FAILED, str(error)
    price = "price unknown (BRIEFWIRE_MODEL_PRICE)"
    if spec.price:
        price = f"${spec.price.prompt:g} and ${spec.price.completion:g} a million tokens"
    thinks = ", thinks before it replies" if spec.thinks else ""
    return READY, f"{spec.name}, window {spec.window:,}, {price}{thinks}"


async def _sources(settings: Settings) -> AsyncIterator[Line]:
    names = [name for name in allowed_sources(settings) if name != DOCUMENTS]
    async with source_client(settings.search_timeout) as http:
        opened = open_sources(names, http, settings.environment)
        trials = (_search(name, source, settings) for name, source in opened.items())
        tried = dict(zip(names, await asyncio.gather(*trials), strict=True))
    if DOCUMENTS in allowed_sources(settings):
        tried[DOCUMENTS] = READY, "give it files with --documents"
    for name in dict.fromkeys([*known_sources(), *names]):
        yield f"source {name}", *tried.get(name, (OFF, "not in BRIEFWIRE_SOURCES"))


async def _search(name: str, source: Searcher | Failure, settings: Settings) -> tuple[str, str]:
    if isinstance(source, Failure):
        return OFF if isinstance(source, NotConfigured) else FAILED, str(source)
    try:
        async with aclosing(source), asyncio.timeout(settings.search_timeout):
            hits = await source.search(Query(text=_TRIAL, today=date.today(), limit=3))
    except TimeoutError:
        failure: Failure = Transient(f"it gave no answer in {settings.search_timeout:g} s")
    except Failure as error:
        failure = error
    else:
        return READY, f'a search for "{_TRIAL}" gave {counted(len(hits), "hit")}'
    return FAILED, f"{failure}{_remedy(name, failure, settings)}"


def _remedy(name: str, failure: Failure, settings: Settings) -> str:
    if _NAMES_A_SETTING.search(str(failure)):
        return ""
    if failure.kind == "rate_limited":
        return "; try later"
    if settings.environment(address := url_setting(name)):
        return f"; check {address}"
    return "; check the network and HTTPS_PROXY, or leave it out of BRIEFWIRE_SOURCES"
