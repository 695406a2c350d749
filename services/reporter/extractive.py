"""The briefing's body without a writer: the best quotes, under the sub-question they bear on."""

import re
from collections import deque
from collections.abc import Sequence

from briefwire.ranking.quotable import quotability
from briefwire.schemas.briefing import Excerpt, Section, Statement
from briefwire.schemas.findings import Finding
from briefwire.services.reporter.quotes import sentences_in
from briefwire.services.reporter.research import Body, Quote, Research
from briefwire.services.reporter.wording import Wording
from briefwire.text.overlap import Said
from briefwire.text.tokens import count_tokens

MAX_TOKENS = 4000
MAX_SECTION_TOKENS = 1500

_GENERAL_HEADING = "On the topic as a whole"
_NEAR_BEST_PAGE = 0.85
_NEAR_BEST_FIT = 0.85
# A long sentence that matches little may still hold the result; a short one has no room for it.
_SHORT, _WEAK = 80, 0.3
_CODE = re.compile(r"[{}]$|^ {2,}\S|^\$ ", re.MULTILINE)


def extractive_body(research: Research, quotes: Sequence[Quote]) -> Body:
    """`quotes` are those of `gather`, or some of them, in its order."""
    wording = Wording(research, quotes)
    headings = {question.id: wording.heading(question) for question in research.plan.questions}
    groups: dict[str, list[Quote]] = {id: [] for id in (*headings, "")}
    for quote in quotes:
        groups.get(quote.finding.question, groups[""]).append(quote)
    if len(groups[""]) < len(quotes):
        # Ranked quotes that only name the topic are a last resort.
        groups[""] = [quote for quote in groups[""] if quote.source.extraction.by_model]
    chosen = _share_out({id: _worth_quoting(group) for id, group in groups.items()})
    quoted = [quote for group in chosen.values() for quote in group]
    return Body(
        sections=tuple(
            Section(title=headings.get(id, _GENERAL_HEADING), blocks=tuple(map(_excerpt, group)))
            for id, group in chosen.items()
            if group
        ),
        statements=tuple(map(_statement, quoted)),
        offered=frozenset(quote.id for quote in quoted),
        quotes_only=True,
    )


def _worth_quoting(group: list[Quote]) -> list[Quote]:
    """Leaves out weak matches, and a model's picks of headings unless it picked nothing else."""
    best_page = max((quote.finding.page_match for quote in group), default=0)
    best_fit = max((quote.finding.fit for quote in group), default=0)
    best_match = max((e.finding.score * e.finding.fit for e in group), default=0)

    def is_strong(finding: Finding) -> bool:
        if (
            finding.end - finding.start < _SHORT
            and finding.score * finding.fit < _WEAK * best_match
        ):
            return False
        # A page that is about something else is quoted only where it speaks of the whole question.
        is_about_it = finding.page_match >= _NEAR_BEST_PAGE * best_page
        return is_about_it or finding.fit >= _NEAR_BEST_FIT * best_fit

    strong = [e for e in group if e.source.extraction.by_model or is_strong(e.finding)]
    readable = [
        e for e in strong if _CODE.search(e.text) or any(map(quotability, sentences_in(e.text)))
    ]
    return readable or strong


def _share_out(groups: dict[str, list[Quote]]) -> dict[str, list[Quote]]:
    """The next quote is always for the sub-question that has had the least room."""
    waiting = {id: deque(group) for id, group in groups.items()}
    chosen: dict[str, list[Quote]] = {id: [] for id in groups}
    spent = dict.fromkeys(groups, 0)
    said: Said[Quote] = Said()
    while unfinished := [id for id, queue in waiting.items() if queue]:
        id = min(unfinished, key=spent.__getitem__)
        quote = waiting[id].popleft()
        tokens, so_far = count_tokens(quote.text), sum(spent.values())
        room = min(MAX_TOKENS - so_far, MAX_SECTION_TOKENS - spent[id])
        if (so_far and tokens > room) or _mostly_said(quote.text, said):
            continue
        chosen[id].append(quote)
        spent[id] += tokens
        for sentence in sentences_in(quote.text):
            said.add(sentence, quote)
    return chosen


def _mostly_said(quote: str, said: Said[Quote]) -> bool:
    return sum(len(part) for part in sentences_in(quote) if said.find(part)) > len(quote) / 2


def _statement(quote: Quote) -> Statement:
    return Statement(id=_statement_id(quote), text=quote.text, evidence=(quote.id,), check="quoted")


def _excerpt(quote: Quote) -> Excerpt:
    kind = "code" if _CODE.search(quote.text) else "quote"
    return Excerpt(kind=kind, statement=_statement_id(quote))


def _statement_id(quote: Quote) -> str:
    """Made from the quote's, so that quotes can stand beside written statements."""
    return f"s-{quote.id}"
