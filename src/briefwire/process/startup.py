"""The real collaborators, built once for each worker and only if a service asks for them."""

from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import cached_property

from briefwire.bus.link import Link
from briefwire.bus.pacing import Pacer
from briefwire.models.access import open_providers
from briefwire.parsing.pool import Parser
from briefwire.settings import Settings
from briefwire.steps.tools import Tools


@dataclass(frozen=True)
class Startup:
    settings: Settings
    link: Link
    closing: AsyncExitStack
    sources: tuple[str, ...]
    """Those that this worker's searchers serve."""

    @cached_property
    def pacer(self) -> Pacer:
        return Pacer(self.link)

    @cached_property
    def tools(self) -> Tools:
        return Tools(self.settings, open_providers(self.settings, self.pacer))

    @cached_property
    def parser(self) -> Parser:
        parser = Parser(timeout=self.settings.parse_timeout)
        self.closing.push_async_callback(parser.aclose)
        return parser
