"""What a statement may rest on: a quote, the text around it, and its source's title and date."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from urllib.parse import unquote

from briefwire.checking.figures import Figure, Reading, figures_in
from briefwire.checking.names import Vocabulary
from briefwire.checking.rows import with_scales
from briefwire.checking.spelling import normal
from briefwire.checking.units import UNIT, units_named
from briefwire.text.dates import Day, Mention, take_dates
from briefwire.text.language import guess_language

CONTEXT_CHARACTERS = 240

_BREAK = r"[\s。，、；！？]"
_ENGLISH = re.compile(r" (?:the|and|with|were|that|from|by|of)(?= )")
_UNIT_ALONE = re.compile(rf"(?:(?<![a-z'])|(?![a-z]))(?:{UNIT})", re.IGNORECASE)


def context(text: str, start: int, end: int) -> tuple[str, str]:
    """The text just before and just after a quote, cut so that no word or number is halved."""
    before = text[max(0, start - CONTEXT_CHARACTERS) : start]
    after = text[end : end + CONTEXT_CHARACTERS]
    if start > CONTEXT_CHARACTERS:
        before = "".join(re.split(_BREAK, before, maxsplit=1)[1:])
    if end + CONTEXT_CHARACTERS < len(text):
        after = "".join(re.split(_BREAK, after[::-1], maxsplit=1)[1:])[::-1]
    return before, after


@dataclass(frozen=True)
class Ground:
    """One passage and its source. It is parsed once, however many statements cite it."""

    passage: str
    title: str = ""
    url: str = ""
    published: date | None = None

    @classmethod
    def around(
        cls, text: str, start: int, end: int, *, title: str, url: str, published: date | None
    ) -> "Ground":
        before, after = context(text, start, end)
        return cls(before + text[start:end] + after, title, url, published)

    @cached_property
    def text(self) -> str:
        # An address that stands in for a missing title is full of numbers that say nothing.
        return normal(self.passage if self.title == self.url else f"{self.passage}\n{self.title}")

    @cached_property
    def language(self) -> str:
        # The full guess costs more than all else that is done with a passage.
        plainly_english = len(_ENGLISH.findall(self.text)) * 250 > len(self.text)
        return "en" if plainly_english else guess_language(self.text)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.text, site=unquote(re.sub(r"\A\w+://([^/?#]*).*", r"\1", self.url)))

    @cached_property
    def days(self) -> list[Day]:
        days = [day for mention in self._dated[0] for day in (*mention.days, *mention.swapped)]
        return [*days, Day(*self.published.timetuple()[:3])] if self.published else days

    @cached_property
    def figures(self) -> list[Figure]:
        """Of a date only the year, so that "5 March" is no ground for five of anything."""
        years = dict.fromkeys(day.year for day in self.days if day.year)
        return [
            *with_scales(figures_in(self._dated[1], self.language), self._dated[1]),
            *(Figure(str(year), 0, 0, (Reading(year),)) for year in years),
        ]

    @cached_property
    def values(self) -> frozenset[float]:
        return frozenset(r.value for figure in self.figures for r in figure.readings)

    def implies(self, unit: str) -> bool:
        """Whether the unit stands apart from any figure, as in the head of a table."""
        return unit in self._lone_units

    @cached_property
    def _lone_units(self) -> frozenset[str]:
        taken = {at for figure in self.figures for at in range(figure.start - 1, figure.end)}
        alone = (m[0] for m in _UNIT_ALONE.finditer(self.text) if m.start() not in taken)
        return frozenset(unit for spelling in alone for unit in units_named(spelling))

    @cached_property
    def _dated(self) -> tuple[list[Mention], str]:
        return take_dates(self.text, self.language)
