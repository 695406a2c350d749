"""The collaborators of handlers, built once for each worker and only if a service asks."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import cached_property

import httpx

from briefwire.bus.connection import Connection
from briefwire.bus.log import RunLog
from briefwire.bus.rate_limits import Pacer
from briefwire.documents.parser import Parser
from briefwire.llm.allowance import Allowance
from briefwire.llm.metering import MeteredClient, Providers, open_providers
from briefwire.pipeline.papers import Papers, open_papers
from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.limits import Budget
from briefwire.settings import Settings
from briefwire.web.outside import source_client


@dataclass(frozen=True)
class Tools:
    """The collaborators of the services that use models: planner, synthesizer and reporter."""

    settings: Settings
    providers: Providers
    parser: Parser

    def client(
        self, log: RunLog, run: ResearchAccepted, round: int, allowance: Budget
    ) -> MeteredClient:
        return MeteredClient(log, round, run.models, self.providers, Allowance(allowance))


@dataclass(frozen=True)
class Startup:
    settings: Settings
    bus: Connection
    closing: AsyncExitStack
    sources: tuple[str, ...]
    """Those that this worker's searchers serve."""

    @cached_property
    def pacer(self) -> Pacer:
        return Pacer(self.bus)

    @cached_property
    def tools(self) -> Tools:
        providers = open_providers(self.settings, self.pacer, self.http)
        return Tools(self.settings, providers, self.parser)

    @cached_property
    def http(self) -> httpx.AsyncClient:
        client = source_client(self.settings.search_timeout)
        self.closing.push_async_callback(client.aclose)
        return client

    @cached_property
    def papers(self) -> Papers:
        return open_papers(self.settings, self.http)

    @cached_property
    def parser(self) -> Parser:
        parser = Parser(timeout=self.settings.parse_timeout)
        self.closing.push_async_callback(parser.aclose)
        return parser
