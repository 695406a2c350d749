"""Searches past runs by their topics and by what their briefings say."""

import unicodedata
from dataclasses import dataclass

from briefwire.errors import BriefwireError, Unavailable
from briefwire.runs.control import Runs
from briefwire.runs.status import RunInfo

PAGE = 20
MOST_READ = 300
"""Runs that one request looks through. The reader is then offered the older ones."""
MOST_KEPT = 1000


@dataclass(frozen=True)
class Match:
    info: RunInfo
    excerpt: str = ""


class Archive:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._lines: dict[str, tuple[str, ...]] = {}

    async def search(self, query: str, before: str | None) -> tuple[list[Match], str | None]:
        """The runs that hold every word, newest first, and the `before` of the next page."""
        words = _folded(query).split()
        reach = MOST_READ if words else PAGE
        infos = await self._runs.newest(limit=reach + 1, before=before)
        matches, last = [], None
        for last in infos[:reach]:
            if match := await self._match(last, words):
                matches.append(match)
            if len(matches) == PAGE:
                break
        return matches, last.run if last and last is not infos[-1] else None

    async def _match(self, info: RunInfo, words: list[str]) -> Match | None:
        topic = _folded(info.topic)
        if not (missing := [word for word in words if word not in topic]):
            return Match(info)
        lines = await self._said_in(info)
        whole = _folded("\n".join(lines))
        if not all(word in whole for word in missing):
            return None
        return Match(info, max(lines, key=lambda line: sum(w in _folded(line) for w in missing)))

    async def _said_in(self, info: RunInfo) -> tuple[str, ...]:
        """A briefing never changes, so its statements are kept; its snapshots are not."""
        if info.ended and info.run not in self._lines:
            if len(self._lines) >= MOST_KEPT:
                del self._lines[next(iter(self._lines))]
            self._lines[info.run] = await self._read(info.run)
        return self._lines.get(info.run, ())

    async def _read(self, run: str) -> tuple[str, ...]:
        try:
            briefing = await self._runs.briefing(run)
        except Unavailable:
            raise
        except BriefwireError:  # It ended without one, or has just been deleted.
            return ()
        titles = (source.title for source in briefing.sources)
        return (*(statement.text for statement in briefing.statements), briefing.focus, *titles)


def _folded(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
