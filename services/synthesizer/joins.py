"""Which of a round's pages are in, and who owes the others."""

from briefwire.bus.log import RunLog
from briefwire.schemas.events import ContentFetched, FindingsExtracted, UrlsSelected
from briefwire.schemas.work import Assignment


async def last_part(
    log: RunLog, selected: UrlsSelected, page: Assignment
) -> tuple[list[str], Assignment | None]:
    """Follow a page through its spares: the ids that are done, and the one still awaited."""
    done: list[str] = []
    for candidate in (page, *selected.spares.get(page.id, ())):
        extracted = await log.get(FindingsExtracted, selected.round, candidate.id)
        if extracted is None:
            return done, candidate
        done.append(candidate.id)
        if not extracted.replaced_by:
            break
    return done, None


async def owed_by(log: RunLog, round: int, page: Assignment) -> str:
    """The subscription that a page is waiting for."""
    return "extract" if await log.has(ContentFetched, round, page.id) else f"read-{page.reader}"
