"""What a statement may rest on: a quote, its context, and its source's title and date."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from urllib.parse import unquote

from briefwire.checking.figures import Figure, Reading, figures_in
from briefwire.checking.names import Vocabulary
from briefwire.checking.rows import with_cells
from briefwire.checking.spelling import blanked, normal
from briefwire.checking.units import ANY, PERIODS, UNIT_ALONE, units_named
from briefwire.schemas.page import CELL_SEPARATOR, is_document
from briefwire.text.dates import Day, Mention, take_dates
from briefwire.text.language import guess_language

CONTEXT_CHARACTERS = 240

_BREAK = r"[\s。，、；！？]"
_ENGLISH = re.compile(r" (?:the|and|with|were|that|from|by|of)(?= )")
_LANGUAGE_SAMPLE = 600
_FILE_NAME = re.compile(r"\S*_\S*|[^/]+\.[a-zA-Z]{2,4}x?")
# The "K" of a form's name is no thousand.
FORM = re.compile(r"(?<![\w$.,-])(?:10-[KQ]|[68]-K|[24]0-F)s?\b", re.IGNORECASE)
_FORM_IN_A_FILE_NAME = re.compile(r"(?<![a-z0-9])(10|8|6)([KQ])(?![a-z])", re.IGNORECASE)
_FURTHER_YEARS = re.compile(r"_(?:(?:,| and|, and) [12]\d{3})+")


def context(text: str, start: int, end: int) -> tuple[str, str]:
    """What the first edition read before and after a quote, with no word or number halved."""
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
    first_edition: bool = False
    """It is held only to the checks that its briefing was written under."""
    nearby: str = field(default="", repr=False)
    """Tells the language of a passage with few words, such as a row. It grounds nothing."""

    @classmethod
    def of(
        cls,
        text: str,
        start: int,
        end: int,
        context: Sequence[tuple[int, int]],
        *,
        title: str = "",
        url: str = "",
        published: date | None = None,
    ) -> "Ground":
        """Exactly what the reader is shown of the source's `text`."""
        spans = sorted({*context, (start, end)})
        passage = "\n".join(text[first:last] for first, last in spans)
        nearby = text[max(0, start - _LANGUAGE_SAMPLE) : end + _LANGUAGE_SAMPLE]
        return cls(passage, title, url, published, nearby=nearby)

    @classmethod
    def around(
        cls, text: str, start: int, end: int, *, title: str, url: str, published: date | None
    ) -> "Ground":
        """A quote of a first-edition briefing, which could rest on its neighbourhood."""
        before, after = context(text, start, end)
        return cls(before + text[start:end] + after, title, url, published, first_edition=True)

    @cached_property
    def text(self) -> str:
        # An address that stands in for a missing title is full of numbers that say nothing.
        title = "" if self.title == self.url else self.title
        if not self.first_edition:
            spelt = _FORM_IN_A_FILE_NAME.sub(r"\1-\2", self._file_name.replace("_", " "))
            title = spelt if title == self._file_name else f"{title}\n{spelt}"
        return normal(f"{self.passage}\n{title}".rstrip("\n"))

    @cached_property
    def _file_name(self) -> str:
        if is_document(self.url):
            return unquote(self.url.partition(":")[2])
        return self.title if self.title != self.url and _FILE_NAME.fullmatch(self.title) else ""

    @cached_property
    def language(self) -> str:
        text = self.text
        if self.nearby and CELL_SEPARATOR in self.passage:
            # Each row repeats its columns and scale, so "per" would outvote all else.
            text = " ".join(dict.fromkeys(self.nearby.split()))
        # The full guess costs more than all else that is done with a passage.
        plainly_english = len(_ENGLISH.findall(text)) * 250 > len(text)
        return "en" if plainly_english else guess_language(text)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        site = unquote(re.sub(r"\A\w+://([^/?#]*).*", r"\1", self.url))
        return Vocabulary(self.text, site=f"{site} {self._file_name}")

    @cached_property
    def days(self) -> list[Day]:
        days = [day for mention in self._dated[0] for day in (*mention.days, *mention.swapped)]
        # "December 31, 2022 and 2021" is two dates, and so is a header that says as much.
        years = re.findall(r"\| ([12]\d{3}):", self.text)
        years += re.findall(r"\d{4}", " ".join(_FURTHER_YEARS.findall(self._dated[1])))
        days += [day._replace(year=int(year)) for day in days if day.day for year in set(years)]
        return [*days, Day(*self.published.timetuple()[:3])] if self.published else days

    @cached_property
    def figures(self) -> list[Figure]:
        """Of a date only the year, so that "5 March" is no ground for five of anything."""
        rest = self._dated[1] if self.first_edition else blanked(FORM, self._dated[1])
        found = figures_in(rest, self.language, self.first_edition)
        years = dict.fromkeys(day.year for day in self.days if day.year)
        figures = [
            *with_cells(found, self.text, self.first_edition),
            *(Figure(str(year), 0, 0, (Reading(year),), written=str(year)) for year in years),
        ]
        if any(figure.cell for figure in figures) and self._units_beside(found) - PERIODS:
            # A header line names a unit, so a bare number is not in just any.
            return [
                replace(f, readings=tuple(r for r in f.readings if r.unit != ANY)) for f in figures
            ]
        return figures

    @cached_property
    def values(self) -> frozenset[float]:
        return frozenset(r.value for figure in self.figures for r in figure.readings)

    def implies(self, unit: str) -> bool:
        return unit in self.lone_units

    @cached_property
    def lone_units(self) -> frozenset[str]:
        """Those that stand apart from any figure, as in the head of a table."""
        return self._units_beside(self.figures)

    def _units_beside(self, figures: Sequence[Figure]) -> frozenset[str]:
        taken = {at for figure in figures for at in range(figure.start - 1, figure.end)}
        alone = (m[0] for m in UNIT_ALONE.finditer(self.text) if m.start() not in taken)
        return frozenset(u for spelling in alone for u in units_named(spelling, self.first_edition))

    @cached_property
    def _dated(self) -> tuple[list[Mention], str]:
        return take_dates(self.text, self.language)
