"""Web search that needs no key. Its hits are undated."""

from briefwire.concurrency import IMPORTING, in_thread
from briefwire.services.searchers.queries import web_query
from briefwire.sources import Context, Hit, Query, SourceProfile


class DuckDuckGo:
    # No quota is published, and bursts are blocked.
    profile = SourceProfile(
        name="duckduckgo", max_query_characters=250, max_queries=8, requests_per_second=1
    )

    def __init__(self, context: Context) -> None:
        self._url = context.url

    async def search(self, query: Query) -> list[Hit]:
        return await in_thread(lambda: self._search(query))

    def _search(self, query: Query) -> list[Hit]:
        with IMPORTING:
            from briefwire.services.searchers.clients.duckduckgo import pages

        return [
            Hit(url=result["href"], title=result["title"], snippet=result["body"])
            for result in pages(web_query(query), query, self._url)
        ]
