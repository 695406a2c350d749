"""The briefing's body without a writer: the best quotes, under the sub-question they bear on."""

import re
from collections import deque
from collections.abc import Sequence

from briefwire.schemas.briefing import Excerpt, Section, Statement
from briefwire.schemas.findings import Finding
from briefwire.services.reporter.dossier import Body, Dossier, Exhibit
from briefwire.services.reporter.exhibits import sentences_in
from briefwire.services.reporter.wording import Wording
from briefwire.text.overlap import Said
from briefwire.text.quotable import quotability
from briefwire.text.tokens import count_tokens

MAX_TOKENS = 4000
MAX_SECTION_TOKENS = 1500

_GENERAL_HEADING = "On the topic as a whole"
_NEAR_BEST_PAGE = 0.85
_NEAR_BEST_FIT = 0.85
# A long sentence that matches little may still hold the result; a short one has no room for it.
_SHORT, _WEAK = 80, 0.3
_CODE = re.compile(r"[{}]$|^ {2,}\S|^\$ ", re.MULTILINE)


def quotes_body(dossier: Dossier, exhibits: Sequence[Exhibit]) -> Body:
    """`exhibits` are those of `gather`, or some of them, in its order."""
    wording = Wording(dossier, exhibits)
    headings = {question.id: wording.heading(question) for question in dossier.plan.questions}
    groups: dict[str, list[Exhibit]] = {id: [] for id in (*headings, "")}
    for exhibit in exhibits:
        groups.get(exhibit.finding.question, groups[""]).append(exhibit)
    if len(groups[""]) < len(exhibits):
        # Ranked quotes that only name the topic are a last resort.
        groups[""] = [exhibit for exhibit in groups[""] if exhibit.source.extraction.by_model]
    chosen = _share_out({id: _worth_quoting(group) for id, group in groups.items()})
    quoted = [exhibit for group in chosen.values() for exhibit in group]
    return Body(
        sections=tuple(
            Section(title=headings.get(id, _GENERAL_HEADING), blocks=tuple(map(_excerpt, group)))
            for id, group in chosen.items()
            if group
        ),
        statements=tuple(map(_statement, quoted)),
        offered=frozenset(exhibit.id for exhibit in quoted),
        quotes_only=True,
    )


def _worth_quoting(group: list[Exhibit]) -> list[Exhibit]:
    """Leaves out weak matches, and a model's picks of headings unless it picked nothing else."""
    best_page = max((exhibit.finding.page_match for exhibit in group), default=0)
    best_fit = max((exhibit.finding.fit for exhibit in group), default=0)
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
        e for e in strong if _CODE.search(e.quote) or any(map(quotability, sentences_in(e.quote)))
    ]
    return readable or strong


def _share_out(groups: dict[str, list[Exhibit]]) -> dict[str, list[Exhibit]]:
    """The next quote is always for the sub-question that has had the least room."""
    waiting = {id: deque(group) for id, group in groups.items()}
    chosen: dict[str, list[Exhibit]] = {id: [] for id in groups}
    spent = dict.fromkeys(groups, 0)
    said: Said[Exhibit] = Said()
    while unfinished := [id for id, queue in waiting.items() if queue]:
        id = min(unfinished, key=spent.__getitem__)
        exhibit = waiting[id].popleft()
        tokens, so_far = count_tokens(exhibit.quote), sum(spent.values())
        room = min(MAX_TOKENS - so_far, MAX_SECTION_TOKENS - spent[id])
        if (so_far and tokens > room) or _mostly_said(exhibit.quote, said):
            continue
        chosen[id].append(exhibit)
        spent[id] += tokens
        for sentence in sentences_in(exhibit.quote):
            said.add(sentence, exhibit)
    return chosen


def _mostly_said(quote: str, said: Said[Exhibit]) -> bool:
    return sum(len(part) for part in sentences_in(quote) if said.find(part)) > len(quote) / 2


def _statement(exhibit: Exhibit) -> Statement:
    return Statement(
        id=_statement_id(exhibit), text=exhibit.quote, evidence=(exhibit.id,), check="quoted"
    )


def _excerpt(exhibit: Exhibit) -> Excerpt:
    kind = "code" if _CODE.search(exhibit.quote) else "quote"
    return Excerpt(kind=kind, statement=_statement_id(exhibit))


def _statement_id(exhibit: Exhibit) -> str:
    """Made from the exhibit's, so that quotes can stand beside written statements."""
    return f"s-{exhibit.id}"
