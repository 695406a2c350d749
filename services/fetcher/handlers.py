from dataclasses import dataclass

from briefwire.bus.handlers import handler
from briefwire.bus.log import RunLog
from briefwire.schemas.events import ContentFetched
from briefwire.schemas.internal import PageAssigned
from briefwire.schemas.pages import Page
from briefwire.steps.reading import Stopwatch, give_up_page, read_assigned
from briefwire.web.fetch import Fetcher


@dataclass(frozen=True)
class FetchTools:
    fetcher: Fetcher
    grace: float


@handler(PageAssigned, ContentFetched, PageAssigned, give_up=give_up_page)
async def read(task: PageAssigned, log: RunLog, tools: FetchTools) -> None:
    url, known = task.page.hit.url, task.page.known

    async def fetch(stopwatch: Stopwatch) -> Page:
        if not known:
            return await tools.fetcher.fetch(url, waiting=stopwatch)
        return await tools.fetcher.fetch_again(url, await log.load(Page, known), waiting=stopwatch)

    await read_assigned(task, log, fetch, tools.grace)


HANDLERS = (read,)
