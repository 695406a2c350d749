"""Goes back into the pages that a run holds: to look words up, or to open a section."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from briefwire.pipeline.pages import ReadPage
from briefwire.pipeline.prompt_view import PromptView, escaped
from briefwire.ranking import weights
from briefwire.ranking.glance import Glance
from briefwire.ranking.interleave import interleaved
from briefwire.ranking.page import RankedPage
from briefwire.ranking.pool import passage_at
from briefwire.ranking.question import Wanted
from briefwire.schemas.findings import Passage
from briefwire.services.synthesizer.passages import glance_at, ranked_page
from briefwire.services.synthesizer.prompts import RemainingGap
from briefwire.services.synthesizer.round import Round
from briefwire.text.sentences import Span
from briefwire.text.tokens import count_tokens

PASSAGES_PER_LOOKUP = 6
MOST_CHARACTERS = 3_000_000
"""The most text that one lookup searches: some six annual reports."""
_LONG = 20_000
"""Characters. A longer page is seldom shown whole."""
_MOST_OUTLINED = 3
_MOST_NAMED = 24
_HEADING_TOKENS = 14
_UNSEEN = "Sources held, but not shown:"


@dataclass(frozen=True)
class _Section:
    page: ReadPage
    span: Span
    heading: str


class Contents:
    """What else is held: the long pages that are not shown, and the sections of those that are."""

    def __init__(self, round: Round, view: PromptView, tokens: int) -> None:
        self.sources = list(view.sources)
        lines: dict[str, list[str]] = {}
        for page in round.pages.values():
            name = f"({len(self.sources) + 1}) {escaped(page.name, _HEADING_TOKENS)}"
            is_unseen = len(page.page.text) > _LONG and page not in self.sources
            if is_unseen and len(self.sources) < len(view.sources) + _MOST_NAMED and tokens > 200:
                self.sources.append(page)
                lines.setdefault(_UNSEEN, [_UNSEEN]).append(name)
                tokens -= count_tokens(name)
        long = [page for page in view.sources if len(page.page.text) > _LONG][:_MOST_OUTLINED]
        chosen = []
        for section in interleaved(map(_sections, long)):
            if (tokens := tokens - count_tokens(section.heading) - 2) >= 0:
                chosen.append(section)
        self.sections = sorted(chosen, key=lambda one: (long.index(one.page), one.span))
        for number, section in enumerate(self.sections, 1):
            source = f"Sections of source {view.sources.index(section.page) + 1}:"
            lines.setdefault(source, [source]).append(f"({number}) {section.heading}")
        self.text = "\n".join(map(" ".join, lines.values()))


def _sections(page: ReadPage) -> list[_Section]:
    """The largest first. Of sections with the same heading, only the largest."""
    outline, text = page.outline, page.page.text
    sections = [
        _Section(page, outline.section(at), escaped(text[one.start : one.end], _HEADING_TOKENS))
        for at, one in enumerate(outline.segments)
        if one.kind == "heading"
    ]
    distinct: dict[str, _Section] = {}
    for section in sorted(sections, key=lambda one: one.span.start - one.span.end):
        distinct.setdefault(section.heading.casefold(), section)
    return list(distinct.values())


class Finder:
    def __init__(self, round: Round, contents: Contents, seen: Iterable[Passage]) -> None:
        self._round = round
        self._sources = contents.sources
        self._sections = contents.sections
        self._seen = {passage.place for passage in seen}
        self._ranked: dict[str, RankedPage] = {}
        self._glances: dict[str, Glance] = {}
        self._words = ""

    def follow(self, gaps: Mapping[str, RemainingGap]) -> list[Passage]:
        """By sub-question id, the model's moves. Each move's best passage comes first."""
        lookups = [(id, one.words, one.source) for id, gap in gaps.items() for one in gap.lookups]
        # What a search would find may be in a page that is held already.
        lookups += [(id, query, 0) for id, gap in gaps.items() for query in gap.queries[:1]]
        self._words = " ".join(words for _, words, _ in lookups)
        opened = (
            self._open(id, self._sections[n - 1])
            for id, gap in gaps.items()
            for n in gap.sections
            if 0 < n <= len(self._sections)
        )
        return interleaved([*opened, *(self._look_up(*lookup) for lookup in lookups)])

    def _open(self, question: str, section: _Section) -> Iterator[Passage]:
        ranked = self._rank(section.page)
        for index, positions in enumerate(ranked.passages):
            start, end = ranked.span(positions)
            is_within = start < section.span.end and section.span.start < end
            if is_within and (section.page.id, start) not in self._seen:
                yield passage_at(ranked, section.page.id, index, 1.0, question)

    def _look_up(self, question: str, words: str, source: int) -> list[Passage]:
        wanted = Wanted.of(words, (), self._round.plan.language)

        def best_of(page: ReadPage) -> Iterator[tuple[float, Passage]]:
            ranked = self._rank(page)
            match = ranked.match(wanted) ** weights.PAGE_POWER
            scores = ranked.passage_scores(wanted)
            unseen = (
                index
                for index in sorted(scores, key=lambda index: -scores[index])
                if (page.id, ranked.span(ranked.passages[index]).start) not in self._seen
            )
            for index in islice(unseen, PASSAGES_PER_LOOKUP):
                score = scores[index]
                yield score * match, passage_at(ranked, page.id, index, score, question)

        pages = self._pages(source)
        at_best = [self._glance(page).best_match(wanted) ** weights.PAGE_POWER for page in pages]
        found: list[tuple[float, int, Passage]] = []
        for place in sorted(range(len(pages)), key=lambda place: -at_best[place]):
            if len(found) == PASSAGES_PER_LOOKUP and at_best[place] < found[-1][0]:
                break  # Indexing is dear, and no page that is left has anything better.
            found += ((worth, place, passage) for worth, passage in best_of(pages[place]))
            found = heapq.nsmallest(PASSAGES_PER_LOOKUP, found, key=lambda one: (-one[0], one[1]))
        return [passage for *_, passage in found]

    def _pages(self, source: int) -> Sequence[ReadPage]:
        if 0 < source <= len(self._sources):
            return [self._sources[source - 1]]
        pages, room = [], MOST_CHARACTERS
        for page in dict.fromkeys([*self._sources, *self._round.pages.values()]):
            if room > 0:
                pages.append(page)
                room -= len(page.page.text)
        return pages

    def _glance(self, page: ReadPage) -> Glance:
        if page.id not in self._glances:
            language = self._round.plan.language
            self._glances[page.id] = glance_at(page.page, page.hit, language, self._words)
        return self._glances[page.id]

    def _rank(self, page: ReadPage) -> RankedPage:
        if page.id not in self._ranked:
            run, language = self._round.run, self._round.plan.language
            self._ranked[page.id] = ranked_page(run, page.page, page.hit, language, self._words)
        return self._ranked[page.id]
