from dataclasses import dataclass

from briefwire.bus.handlers import handler
from briefwire.bus.log import RunLog
from briefwire.reading import give_up_page, read_assigned
from briefwire.schemas.events import ContentFetched
from briefwire.schemas.internal import PageAssigned
from briefwire.web.fetch import Fetcher


@dataclass(frozen=True)
class Tools:
    fetcher: Fetcher
    grace: float


@handler(PageAssigned, ContentFetched, PageAssigned, give_up=give_up_page)
async def read(task: PageAssigned, log: RunLog, tools: Tools) -> None:
    url = task.page.hit.url
    await read_assigned(
        task, log, lambda begin: tools.fetcher.fetch(url, started=begin), tools.grace
    )


HANDLERS = (read,)
