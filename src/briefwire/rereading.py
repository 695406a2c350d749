from collections.abc import Awaitable

from briefwire.errors import Gone
from briefwire.schemas.pages import Page
from briefwire.schemas.work import Assignment


async def unless_gone(page: Assignment, reading: Awaitable[Page]) -> Page:
    """A known page that is gone now says nothing, which withdraws what it said."""
    try:
        return await reading
    except Gone:
        if not page.known:
            raise
        return Page(text="")
