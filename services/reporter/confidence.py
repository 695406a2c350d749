"""How far a written statement, and so an answer, can be relied on. Each level has a stated rule."""

from collections.abc import Iterable, Sequence

from briefwire.pipeline.pages import ReadPage
from briefwire.ranking.credibility import rate
from briefwire.schemas.briefing import Level, Rating
from briefwire.web.urls import host

LEVELS: tuple[Level, ...] = ("low", "medium", "high")
UNSUPPORTED = Rating(level="low", reason="No evidence is cited")


def by_sources(pages: Sequence[ReadPage], *, confirmed: bool) -> Rating:
    """`pages` are independent. They add up only if `confirmed`: each says the whole of it."""
    levels = [rate(page.hit.url).level for page in pages]
    least, most = min(levels, key=LEVELS.index), max(levels, key=LEVELS.index)
    if len(pages) == 1:
        return Rating(level=least, reason=f"One source, of {least} credibility")
    if not confirmed:
        reason = f"{len(pages)} sources each give a part, the weakest of {least} credibility"
        return Rating(level=least, reason=reason)
    sites = {host(p.hit.url) or p.id for p in pages if rate(p.hit.url).level != "low"}
    reason = f"{len(pages)} sources agree, the best of {most} credibility"
    return Rating(level="high" if len(sites) >= 3 else most, reason=reason)


def weakest(ratings: Iterable[Rating]) -> Rating:
    return min(ratings, key=lambda rating: LEVELS.index(rating.level), default=UNSUPPORTED)


def at_most(level: Level, rating: Rating, because: str) -> Rating:
    if LEVELS.index(rating.level) <= LEVELS.index(level):
        return rating
    return Rating(level=level, reason=f"{rating.reason}, but {because}")


def lowered(rating: Rating, because: str) -> Rating:
    return at_most(LEVELS[max(0, LEVELS.index(rating.level) - 1)], rating, because)
