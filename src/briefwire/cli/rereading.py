"""Reads a briefing's sources again as its run did, but without the bus."""

import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from briefwire.errors import Failure
from briefwire.parsing.pool import Parser
from briefwire.schemas.briefing import Source
from briefwire.schemas.pages import Hit, Page
from briefwire.settings import load_settings
from briefwire.source_names import DOCUMENTS
from briefwire.web.fetch import Fetcher
from briefwire.web.guard import guarded_client


@contextlib.asynccontextmanager
async def reader() -> AsyncIterator[Callable[[Source], Awaitable[Page]]]:
    from briefwire.services.searchers.registry import open_sources, source_client

    settings = load_settings()
    async with (
        contextlib.aclosing(Parser(timeout=settings.parse_timeout)) as parser,
        guarded_client(settings.allow_hosts) as guarded,
        source_client(settings.search_timeout) as http,
    ):
        fetcher = Fetcher(guarded, parser, timeout=settings.fetch_timeout)

        async def read(source: Source) -> Page:
            if source.via == DOCUMENTS:
                raise Failure("it is an uploaded document")
            if not source.key:
                return await fetcher.fetch(source.url)
            searcher = open_sources([source.via], http, settings.environment)[source.via]
            if isinstance(searcher, Failure):
                raise searcher
            async with contextlib.aclosing(searcher):
                return await searcher.read(Hit(url=source.url, key=source.key))

        yield read
