"""The code checks: all that a statement or a heading asserts which its grounds do not hold."""

import re
from collections.abc import Iterable, Iterator, Sequence

from briefwire.checking.arithmetic import BadWorking, Result, recompute
from briefwire.checking.figures import Figure, agrees, figures_in, is_wording
from briefwire.checking.grounds import Ground
from briefwire.checking.literals import holds, letters, links_in, literals_in, quotations_in
from briefwire.checking.names import is_known, names_in
from briefwire.checking.spelling import normal
from briefwire.text.dates import Mention, is_given, knows_months, take_dates
from briefwire.text.language import guess_language
from briefwire.text.terms import primary

Grounds = Sequence[Ground]

_DECADE = re.compile(r"[12][0-9]{2}0'?s\b")


def faults(text: str, grounds: Grounds, language: str, working: Sequence[str] = ()) -> list[str]:
    """One line for each figure, date, link, quotation or name that fails; none if all pass."""
    text, language = normal(text), primary(language)
    found = [
        *figure_faults(text, grounds, language, working),
        *literal_faults(text, grounds),
        *_wording_faults(text, grounds, language),
    ]
    return list(dict.fromkeys(found))


def figure_faults(
    text: str, grounds: Grounds, language: str, working: Sequence[str] = ()
) -> Iterator[str]:
    mentions, rest = take_dates(text, language)
    for mention in mentions:
        if not any(_has_date(ground, mention) for ground in grounds):
            yield f'the date "{mention.text}" is not in the evidence'
    sources = len({ground.url for ground in grounds})
    figures = [f for f in figures_in(rest, language) if not is_wording(f, rest, sources)]
    try:
        results = _results(working, figures, grounds)
    except BadWorking as problem:
        results = []
        yield str(problem)
    for figure in figures:
        quoted = any(_has_figure(ground, figure, rest, language) for ground in grounds)
        if not quoted and not any(result.gives(figure) for result in results):
            yield f'the figure "{text[figure.start : figure.end]}" is not in the evidence'


def literal_faults(text: str, grounds: Grounds) -> Iterator[str]:
    for literal in literals_in(text):
        if not any(holds(f"{ground.text} {ground.url}", literal) for ground in grounds):
            yield f'the link or code "{literal}" is not in the evidence'


def _wording_faults(text: str, grounds: Grounds, language: str) -> Iterator[str]:
    translated = any(ground.language != language for ground in grounds)
    for quotation in () if translated else quotations_in(text):
        if not any(letters(quotation) in letters(ground.text) for ground in grounds):
            yield f'the quotation "{quotation}" is not in the evidence'
    sources = [ground.vocabulary for ground in grounds]
    for name in names_in(_without_measures(text, language), language, translated):
        if not is_known(name, sources, language):
            yield f'the name "{" ".join(name)}" is not in the evidence'


def _without_measures(text: str, language: str) -> str:
    """Months and units have capitals too, but are checked as dates and figures."""
    rest = take_dates(text, language)[1]
    for figure in figures_in(rest, language):
        after = figure.start + len(figure.numeral)
        if not rest[figure.start - 1 : figure.start].isalpha():  # The "W" of "H20W" is no unit.
            rest = rest[:after] + "_" * (figure.end - after) + rest[figure.end :]
    return rest


def _results(working: Sequence[str], figures: list[Figure], grounds: Grounds) -> list[Result]:
    if not working:
        return []
    operands = (f for g in grounds for f in g.figures if not is_wording(f, g.text, sources=0))
    quoted = [reading for figure in operands for reading in figure.readings]
    return recompute(working, quoted, [r for figure in figures for r in figure.readings])


def _has_date(ground: Ground, mention: Mention) -> bool:
    readings = [days for days in (mention.days, mention.swapped) if days]
    if any(all(is_given(day, ground.days, ground.values) for day in days) for days in readings):
        return True
    # Where the names of the months are unknown to us, the month is left to the judge.
    parts = {part for day in mention.days for part in (day.year, day.day) if part}
    return not knows_months(ground.language) and parts <= ground.values


def _has_figure(ground: Ground, figure: Figure, text: str, language: str) -> bool:
    implied = ground.implies if language == ground.language == "en" else None
    if any(agrees(figure, quoted, implied) for quoted in ground.figures):
        return True
    if _DECADE.match(text, figure.start):
        return any(0 <= value - int(figure.numeral) < 10 for value in ground.values)
    # In a language whose dates we cannot read, a day and a month look like figures.
    parts = {part for day in ground.days for part in day if part}
    return not knows_months(language) and any(
        not r.unit and r.value in parts for r in figure.readings
    )


def asserts_nothing_new(text: str, allowed: Iterable[str]) -> bool:
    """Whether the text has no link, and no figure, date or domain that the allowed texts lack."""
    text = normal(text)
    grounds = [Ground(passage) for passage in allowed]
    return not (
        links_in(text)
        or any(literal_faults(text, grounds))
        or any(figure_faults(text, grounds, guess_language(text)))
    )
