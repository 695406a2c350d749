"""Searching and reading a run's own documents. It is free, so nothing here is a paid call."""

from dataclasses import dataclass
from pathlib import Path

from briefwire.bus.handlers import handler
from briefwire.bus.log import RunLog
from briefwire.documents.uploads import Upload
from briefwire.errors import Failure
from briefwire.parsing.pool import Parser
from briefwire.schemas.events import ContentFetched, QueriesPlanned, ResearchAccepted, ResultsFound
from briefwire.schemas.internal import PageAssigned
from briefwire.schemas.pages import Manifest, Page, Skipped
from briefwire.services.searchers.documents import Documents
from briefwire.services.searchers.results import answered, fitted, give_up_search, query_maker
from briefwire.steps.reading import Stopwatch, give_up_page, read_assigned

MOST_HITS = 300
MOST_LISTED = 1000
"""Of the documents that could not be read; more would not fit in an event."""


@dataclass(frozen=True)
class Library:
    parser: Parser
    cache: Path

    async def open(self, log: RunLog) -> tuple[Manifest, Documents]:
        upload = Upload(log.link, (await log.require(ResearchAccepted)).request.documents)
        manifest = await upload.manifest()
        return manifest, Documents(manifest, upload.load, self.parser, self.cache)


@handler(QueriesPlanned, ResultsFound, give_up=give_up_search, name="search")
async def search_documents(event: QueriesPlanned, log: RunLog, library: Library) -> None:
    shape = await query_maker(log, event, MOST_HITS)
    try:
        manifest, documents = await library.open(log)
        skipped = [*manifest.skipped, *await documents.prepare(shape(event.queries[0]).language)]
        results = [answered(q, await documents.search(shape(q))) for q in event.queries]
    except Failure as failure:
        await give_up_search(event, log, str(failure))
        return
    if unlisted := skipped[MOST_LISTED:]:
        others = Skipped(name=f"{len(unlisted):,} more files", reason="they could not be read")
        skipped[MOST_LISTED:] = [others]
    found = ResultsFound(
        round=event.round, source=event.source, results=(*results,), skipped=(*skipped,)
    )
    await log.publish(fitted(found))


@handler(PageAssigned, ContentFetched, PageAssigned, give_up=give_up_page, name="read")
async def read_document(task: PageAssigned, log: RunLog, library: Library) -> None:
    async def attempt(_: Stopwatch) -> Page:
        _manifest, documents = await library.open(log)
        return await documents.read(task.page.hit)

    # The user's own file is worth waiting for, and the parser has a time limit.
    await read_assigned(task, log, attempt, grace=None)
