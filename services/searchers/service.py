from functools import partial

import structlog

from briefwire.bus.handlers import Duty
from briefwire.bus.presence import Sign
from briefwire.bus.worker import Workload
from briefwire.documents.retention import INDEX, keep_pruned
from briefwire.errors import Failure, NotConfigured
from briefwire.process.startup import Startup
from briefwire.schemas.pages import SourceProfile
from briefwire.services.searchers import documents
from briefwire.services.searchers.handlers import SourceTools, read, search
from briefwire.services.searchers.registry import open_sources, source_client
from briefwire.services.searchers.uploaded import Library, read_document, search_documents
from briefwire.source_names import DOCUMENTS

logger = structlog.get_logger()


def workload(startup: Startup) -> Workload:
    load = _documents(startup) if DOCUMENTS in startup.sources else Workload()
    if not (names := [name for name in startup.sources if name != DOCUMENTS]):
        return load
    settings = startup.settings
    http = source_client(settings.search_timeout)
    startup.closing.push_async_callback(http.aclose)
    for name, searcher in open_sources(names, http, settings.environment).items():
        if isinstance(searcher, Failure):
            # It takes no queries, which another replica may be able to answer. It only says why.
            logger.info("source is off", source=name, reason=str(searcher))
            load.signs[f"unready-{name}"] = Sign(
                source=SourceProfile(name=name),
                problem=str(searcher),
                configured=not isinstance(searcher, NotConfigured),
            )
            continue
        startup.closing.push_async_callback(searcher.aclose)
        tools = SourceTools(searcher, startup.pacer, settings)
        load.duties.append(duty := Duty(search, tools, settings.search_concurrency, part=name))
        load.signs[duty.name] = Sign(source=searcher.profile)
        if searcher.profile.reads:
            load.duties.append(Duty(read, tools, settings.search_concurrency, part=f"{name}.*"))
    return load


def _documents(startup: Startup) -> Workload:
    library = Library(startup.parser, startup.settings.home / INDEX)
    concurrency = startup.settings.search_concurrency
    searching = Duty(search_documents, library, concurrency, part=DOCUMENTS)
    reading = Duty(read_document, library, concurrency, part=f"{DOCUMENTS}.*")
    return Workload(
        [searching, reading],
        {searching.name: Sign(source=documents.PROFILE)},
        loops=[partial(keep_pruned, startup.link, startup.settings.home)],
    )
