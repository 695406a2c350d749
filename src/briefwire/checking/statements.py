"""The code checks: all that a statement or a heading asserts which its grounds do not hold."""

import re
from collections.abc import Iterable, Iterator, Sequence

from briefwire.checking.figures import figures_in
from briefwire.checking.grounds import FORM, Ground
from briefwire.checking.literals import (
    dois_in,
    holds,
    letters,
    links_in,
    literals_in,
    quotations_in,
)
from briefwire.checking.names import is_known, may_be_a_term, names_in
from briefwire.checking.periods import FISCAL, PART_OF_A_YEAR
from briefwire.checking.reuse import leaned_on
from briefwire.checking.spelling import blanked, normal
from briefwire.checking.support import Claim
from briefwire.text.dates import Mention, is_given, knows_months, take_dates
from briefwire.text.language import guess_language
from briefwire.text.terms import primary

__all__ = ["asserts_nothing_new", "cell_label", "faults", "leaned_on"]

Grounds = Sequence[Ground]

_MOST_SHOWN = 3


def faults(
    text: str,
    grounds: Grounds,
    language: str,
    working: Sequence[str] = (),
    *,
    asked: str = "",
    label: str = "",
) -> list[str]:
    """One line for each figure, date, link, quotation or name that fails; none if all pass.

    The names and figures of the question, `asked`, count as given. A table cell's `label` may
    supply its scale, unit and year.
    """
    text, language, label = normal(text), primary(language), normal(label)
    question = Ground(asked)
    mentions, rest = take_dates(_without_codes(text), language)
    found = [
        *_date_faults(mentions, [*grounds, question] if asked else grounds),
        *Claim(text, rest, grounds, language, working, question, label).faults(),
        *_literal_faults(text, [*grounds, question]),
        *_wording_faults(text, rest, grounds, Ground(f"{asked}\n{label}"), language),
    ]
    return list(dict.fromkeys(found))


def cell_label(row_heading: str, column: str) -> str:
    """The `label` of a statement in a table's cell."""
    return f"{row_heading} {column}".strip()


def asserts_nothing_new(text: str, allowed: Iterable[str]) -> bool:
    """Whether the text has no link, and no figure, date or domain that the allowed texts lack."""
    text, language = normal(text), guess_language(text)
    grounds = [Ground(passage) for passage in allowed]
    mentions, rest = take_dates(_without_codes(text), language)
    return not (
        links_in(text)
        or any(_literal_faults(text, grounds))
        or any(_date_faults(mentions, grounds))
        or any(Claim(text, rest, grounds, language, is_judged=False).faults())
    )


def _without_codes(text: str) -> str:
    """The digits of a link, a form or a quarter are no figures."""
    for literal in (*links_in(text), *dois_in(text)):
        text = text.replace(literal, "_" * len(literal))
    return blanked(PART_OF_A_YEAR, blanked(FORM, text))


def _date_faults(mentions: Sequence[Mention], grounds: Grounds) -> Iterator[str]:
    for mention in mentions:
        if not any(_has_date(ground, mention, grounds) for ground in grounds):
            quoted = (m.text for g in grounds for m in take_dates(g.text, g.language)[0])
            shown = ", ".join(f'"{text}"' for text in list(dict.fromkeys(quoted))[:_MOST_SHOWN])
            instead = f", which has {shown}" if shown else ""
            yield f'the date "{mention.text}" is not in the evidence{instead}'


def _has_date(ground: Ground, mention: Mention, cited: Grounds) -> bool:
    years = frozenset().union(*(other.values for other in cited))
    readings = [days for days in (mention.days, mention.swapped) if days]
    if any(all(is_given(day, ground.days, years) for day in days) for days in readings):
        return True
    # Where the names of the months are unknown to us, the month is left to the judge.
    parts = {part for day in mention.days for part in (day.year, day.day) if part}
    return not knows_months(ground.language) and parts <= ground.values


def _literal_faults(text: str, grounds: Grounds) -> Iterator[str]:
    dois = () if any(ground.first_edition for ground in grounds) else dois_in(text)
    for literal in (*literals_in(text), *dois):
        if not any(holds(f"{g.text} {g.title} {g.url}", literal) for g in grounds):
            yield f'the link or code "{literal}" is not in the evidence'


def _wording_faults(
    text: str, rest: str, grounds: Grounds, given: Ground, language: str
) -> Iterator[str]:
    translated = any(ground.language != language for ground in grounds)
    for quotation in () if translated else quotations_in(text):
        if not any(letters(quotation) in letters(ground.text) for ground in (*grounds, given)):
            yield f'the quotation "{quotation}" is not in the evidence'
    sources = [ground.vocabulary for ground in (*grounds, given)]
    for name in names_in(_without_measures(rest, language), language, translated):
        if not is_known(name, sources, language) and not may_be_a_term(name, text):
            yield f'the name "{" ".join(name)}" is not in the evidence'


def _without_measures(rest: str, language: str) -> str:
    """Units and "FY" have capitals too, but are checked with their figures."""
    for figure in figures_in(rest, language):
        after = figure.start + len(figure.numeral)
        if not rest[figure.start - 1 : figure.start].isalpha():  # The "W" of "H20W" is no unit.
            rest = rest[:after] + "_" * (figure.end - after) + rest[figure.end :]
    return re.sub(r"\b(?:Fiscal(?: Year)?|Form(?= _))\b", "_", blanked(FISCAL, rest))
