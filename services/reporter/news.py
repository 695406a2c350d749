"""Which exhibits say something that the topic's last run had not read."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from briefwire.services.reporter.dossier import Dossier, Exhibit, Previous
from briefwire.services.reporter.exhibits import sentences_in
from briefwire.text.editions import Edition, gist
from briefwire.text.overlap import Said
from briefwire.text.terms import terms

NEARLY = 0.8
MOST_UNQUOTED = 3
"""For each sub-question."""
RETOLD = 0.75
"""A sentence retells another that has all of its figures, and this share of its words."""


def unheard(dossier: Dossier, previous: Previous, exhibits: Sequence[Exhibit]) -> list[Exhibit]:
    """Neither an old fact at a new address, nor the new wording of a changed quote."""
    pages = previous.pages
    moved = [
        e for e in exhibits if e.source.page.text != getattr(pages.get(e.source.id), "text", None)
    ]
    if not moved:
        return []
    editions = [Edition(page) for page in pages.values()]
    quotes = [
        sentence
        for known in previous.memory.pages
        for finding in known.extraction.findings
        for sentence in sentences_in(pages[known.page.id].text[finding.start : finding.end])
    ]
    quotes += [r.after for page in dossier.pages for r in page.revisions if r.after]
    said: Said[bool] = Said()
    for quote in quotes:
        said.add(quote, True)
    facts = [_fact(quote, dossier.plan.language) for quote in quotes]

    def was_heard(sentence: str, its_gist: str) -> bool:
        if any(edition.says(its_gist) for edition in editions) or said.find(sentence):
            return True
        words, figures = _fact(sentence, dossier.plan.language)
        return any(
            figures and figures <= known and len(words & other) >= RETOLD * len(words)
            for other, known in facts
        )

    def is_news(exhibit: Exhibit) -> bool:
        published = exhibit.source.page.published
        return not all(was_heard(s, gist(s, published)) for s in sentences_in(exhibit.quote))

    return list(filter(is_news, moved))


def worth_telling(news: Sequence[Exhibit], quoted: Sequence[Exhibit]) -> list[Exhibit]:
    """Ranked news that is quoted, or fits its sub-question as well as the usual quote does.

    A short notice cannot outrank a long page for a place in the briefing, but it is still news.
    """
    fits: defaultdict[str, list[float]] = defaultdict(list)
    for exhibit in quoted:
        fits[exhibit.finding.question].append(exhibit.finding.fit)
    ids, unquoted, told = {exhibit.id for exhibit in quoted}, Counter[str](), []
    for exhibit in news:
        question = exhibit.finding.question
        if exhibit.id in ids:
            told.append(exhibit)
        elif fits[question] and exhibit.finding.fit >= NEARLY * median(fits[question]):
            unquoted[question] += 1
            told += [exhibit] * (unquoted[question] <= MOST_UNQUOTED)
    return told


def _fact(sentence: str, language: str) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(terms(sentence, language)), frozenset(re.findall(r"\d+(?:[.,]\d+)*", sentence))
