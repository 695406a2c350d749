"""A budget too small for every recheck goes to those that turn out to need a model."""

from briefwire.bus.log import RunLog
from briefwire.schemas.events import ContentFetched, UrlsSelected
from briefwire.schemas.terms import Budget
from briefwire.schemas.work import Taker


async def take_allowance(log: RunLog, fetched: ContentFetched) -> Budget:
    """Each allowance is taken once, and a page that asks again gets the one that it had."""
    if not fetched.page.known:
        return fetched.allowance
    selected = await log.require(UrlsSelected, fetched.round)
    shares = [selected.allowances[page.id] for page in selected.pages if page.known]
    paid = [share for share in shares if share.tokens]
    if len(paid) == len(shares):
        return fetched.allowance
    taker = Taker(page=fetched.page.id)
    for number, share in enumerate(paid):
        if await log.state.once(f"allowance.{fetched.round}.{number}", taker) == taker:
            return share
    return fetched.allowance * 0
