"""How much is written: what the evidence merits, the window holds and the budget pays for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from briefwire.errors import BudgetSpent
from briefwire.llm.client import ModelClient
from briefwire.ranking.interleave import interleaved
from briefwire.schemas.layout import Layout
from briefwire.schemas.limits import Tier
from briefwire.schemas.request import Depth
from briefwire.services.reporter.research import Quote, by_question
from briefwire.services.reporter.writing import prompts
from briefwire.services.reporter.writing.desk import Desk
from briefwire.services.reporter.writing.drafts import Part
from briefwire.text.tokens import count_tokens


class _Allowed(NamedTuple):
    evidence_tokens: int
    note_tokens: int
    closing_length: float
    """Against the layout's words. All else waits for the closing sections."""


_BY_DEPTH: dict[Depth, _Allowed] = {
    "quick": _Allowed(1700, 600, 0.65),
    "standard": _Allowed(4400, 1600, 1),
    "deep": _Allowed(24_000, 6000, 1),
}
_TOKENS_PER_QUESTION = 70
"""A playbook may ask dozens, and each needs a line."""
_USUAL_WORDS, _MOST_WORDS = 900, 2100
_WORDS_PER_QUOTE = (20, 55)
_QUOTES_PER_CALL = (6, 10)
_WORDS_PER_CALL = 220
"""About a paragraph. The longest reply decides how long the body takes."""
_TABLE_WORDS = 180
_WORDS_PER_CELL = 13
_SOURCE_TOKENS = 30
_SCHEMA_TOKENS = 300
_WORDS_PER_LINE = 16
_LEFT_FOR_REWRITES = 0.1


def reply_tokens(words: int, language: str) -> int:
    """Room for so many words in JSON, and for a model that runs over by half."""
    return 200 + words * (4 if language.startswith("en") else 6)


def ruling_tokens(lines: int) -> int:
    return 60 + 40 * lines


def _allowed(desk: Desk) -> _Allowed:
    return _BY_DEPTH[desk.research.request.depth]


@dataclass(frozen=True)
class Scale:
    """The size of a briefing that is written from these quotes."""

    desk: Desk
    client: ModelClient
    quotes: Sequence[Quote]
    words: int
    """Of the body."""

    @classmethod
    def within_means(cls, desk: Desk, client: ModelClient, layout: Layout) -> "Scale":
        """The largest that can be written and checked, with each sub-question's best quotes."""
        ranked = interleaved(by_question(desk.quotes.values()))
        least_room = 3 * _TOKENS_PER_QUESTION * len(desk.research.plan.questions)
        room, count = max(_allowed(desk).evidence_tokens, least_room), 0
        while count < len(ranked) and room > 0:
            room, count = room - desk.size(ranked[count]), count + 1
        least, most = (count * words for words in _WORDS_PER_QUOTE)
        words_each = min(most, max(_USUAL_WORDS, least), _MOST_WORDS) / count
        while count:
            scale = cls(desk, client, ranked[:count], round(count * words_each))
            if scale._total_share(layout) <= 1 - _LEFT_FOR_REWRITES:
                return scale
            count = count * 9 // 10
        raise BudgetSpent("what is left of the budget cannot pay for writing and checking")

    @property
    def note_tokens(self) -> int:
        """How much of the body the closing sections are shown."""
        least = _TOKENS_PER_QUESTION * len(self.desk.research.plan.questions)
        most = max(_allowed(self.desk).note_tokens, least)
        return min(most, self.words * 2, self.client.window("large") // 4)

    def body_calls(self, parts: Sequence[Part]) -> list[list[Part]]:
        """Long parts are split and short ones share a call, so that all end at about one time."""
        calls: list[list[Part]] = []
        room = 0
        for part in (stretch for whole in parts for stretch in self._stretches(whole)):
            if len(part.quotes) > room or part.section != calls[-1][0].section:
                calls.append([])
                room = self._capacity()
            calls[-1].append(part)
            room -= len(part.quotes)
        return calls

    def closing_calls(self, layout: Layout) -> list[list[Part]]:
        """All prose shares a call: the body is sent once, and no point is made twice."""
        shrink = max(0.4, min(1, self.words / _USUAL_WORDS))
        prose, apart = [], []
        for section in layout.drawing_on("body"):
            words = section.words * shrink * _allowed(self.desk).closing_length
            part = Part(section, words=round(words))
            if forms := tuple(form for form in section.blocks if form not in ("table", "verdict")):
                prose.append(replace(part, forms=forms))
            if "verdict" in section.blocks:
                apart.append([replace(part, forms=("verdict",))])
            if "table" in section.blocks:
                cells = max(len(section.rows), 4) * len(section.columns)
                words = max(_TABLE_WORDS, _WORDS_PER_CELL * cells)
                apart.append([replace(part, forms=("table",), words=round(words * shrink))])
        return [prose, *apart] if prose else apart

    def writing_share(self, parts: Sequence[Part]) -> float:
        """The share of the remaining budget that drafting these parts in one call takes.

        A reply fills about half its room. The rest is covered, until then, by the judge's share.
        """
        material = self._evidence_tokens(parts) or self.note_tokens
        words = sum(part.words for part in parts)
        return self._share("large", self._overhead() + material + self._reply_tokens(words) // 2)

    def judging_share(self, parts: Sequence[Part]) -> float:
        words = sum(part.words for part in parts)
        evidence = self._evidence_tokens(parts) or min(words * 6, self._size(self.quotes))
        fixed = count_tokens(prompts.JUDGE) + _SCHEMA_TOKENS
        statements = self._reply_tokens(words) // 2 + ruling_tokens(words // _WORDS_PER_LINE)
        return self._share("medium", fixed + evidence + statements)

    def _total_share(self, layout: Layout) -> float:
        sorted_into = layout.drawing_on("outline")
        sections = sorted_into or layout.sections[:1]
        # Each heading is a part of its own, and there is about one for each sub-question.
        parts = [
            Part(section, quotes=tuple(quotes))
            for n, section in enumerate(sections)
            for quotes in by_question(self.quotes[n :: len(sections)])
        ]
        calls = self.body_calls(parts) + self.closing_calls(layout)
        outline = self._share("small", self._overhead() + self._size(self.quotes))
        work = sum(self.writing_share(call) + self.judging_share(call) for call in calls)
        return work + outline if sorted_into else work

    def _stretches(self, part: Part) -> list[Part]:
        count = len(part.quotes)
        size = math.ceil(count / math.ceil(count / self._capacity()))
        runs = [part.quotes[at : at + size] for at in range(0, count, size)]
        each = self.words / len(self.quotes)
        part = replace(part, forms=part.section.blocks)
        return [
            replace(part, quotes=run, words=round(each * len(run)), continues=n > 0)
            for n, run in enumerate(runs)
        ]

    def _capacity(self) -> int:
        """How many quotes one call takes."""
        each = (self._size(self.quotes) + self._reply_tokens(self.words)) / len(self.quotes)
        room = self.client.window("large") - self._overhead() - self._reply_tokens(0)
        fewest, most = _QUOTES_PER_CALL
        paragraph = round(_WORDS_PER_CALL * len(self.quotes) / max(self.words, 1))
        return max(1, min(max(paragraph, fewest), most, int(room * 0.8 / each)))

    def _overhead(self) -> int:
        """What a writing prompt takes before its evidence."""
        return (
            count_tokens(prompts.SECTION + self.desk.brief()) + _SCHEMA_TOKENS + self.desk.room // 2
        )

    def _reply_tokens(self, words: int) -> int:
        return reply_tokens(words, self.desk.language)

    def _evidence_tokens(self, parts: Sequence[Part]) -> int:
        return self._size([quote for part in parts for quote in part.quotes])

    def _size(self, quotes: Sequence[Quote]) -> int:
        sources = {quote.source.id for quote in quotes}
        return sum(map(self.desk.size, quotes)) + _SOURCE_TOKENS * len(sources)

    def _share(self, tier: Tier, tokens: int) -> float:
        return tokens / max(1, self.client.affordable(tier))
