"""New queries for an open sub-question, without a model."""

from collections import defaultdict
from collections.abc import Sequence

from briefwire.schemas.findings import Extraction
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import SubQuestion
from briefwire.text.names import proper_names
from briefwire.text.terms import keywords, terms

_BEST_QUOTES = 10
_MOST_NAMES = 14
_ONE_WORD = 0.5
"""A name of one word is often only a nationality or a heading."""


def followups(
    question: SubQuestion, read: Sequence[tuple[Page, Extraction]], language: str
) -> list[str]:
    """Follow the names that its best quotes turned up, and ask for what they did not say."""
    quotes = _best_quotes(question, read)
    names = _leads(quotes, set(terms(question.text, language)), language)
    said = set(terms(" ".join(quotes[:3]), language))
    words = keywords(question.text, language, limit=30)
    unanswered = " ".join(word for word in words if said.isdisjoint(terms(word, language)))
    return [
        *(f"{name} {unanswered}" for name in names[:1]),
        *([unanswered] if " " in unanswered else []),
        *names,
        " ".join([question.keywords, *question.terms[:3]]),
        question.text,
    ]


def _best_quotes(question: SubQuestion, read: Sequence[tuple[Page, Extraction]]) -> list[str]:
    found = [(page, f) for page, one in read for f in one.findings if f.question == question.id]
    found.sort(key=lambda pair: -pair[1].fit * pair[1].page_match ** 2)
    return [page.text[finding.start : finding.end] for page, finding in found[:_BEST_QUOTES]]


def _leads(quotes: Sequence[str], asked: set[str], language: str) -> list[str]:
    weights: defaultdict[str, float] = defaultdict(float)
    for place, quote in enumerate(quotes):
        names = [
            n for n in proper_names(quote, language) if not asked.issuperset(terms(n, language))
        ]
        for name in names:
            weights[name] += (1 if " " in name else _ONE_WORD) / (2 + place) / len(names) ** 0.5
    return sorted(weights, key=lambda name: -weights[name])[:_MOST_NAMES]
