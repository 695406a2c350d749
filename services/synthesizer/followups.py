"""New queries for an open sub-question, without a model."""

import re
from collections import Counter
from collections.abc import Sequence

from briefwire.schemas.findings import Extraction
from briefwire.schemas.pages import Page
from briefwire.schemas.plan import SubQuestion
from briefwire.text.terms import keywords, terms

_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w'’-]+(?: [A-Z][\w'’-]+){0,3}")
_MOST_NAMES = 3


def followups(
    question: SubQuestion, read: Sequence[tuple[Page, Extraction]], language: str
) -> list[str]:
    """Follow the names that its best quotes turned up, then ask for what they did not say."""
    asked = set(terms(question.text, language))
    names: Counter[str] = Counter()
    said: set[str] = set()
    for page, extraction in read:
        quotes = [
            page.text[f.start : f.end] for f in extraction.findings if f.question == question.id
        ]
        for quote in quotes[:3]:
            said.update(terms(quote, language))
            names.update(
                n for n in _NAME.findall(quote) if not asked.issuperset(terms(n, language))
            )
    words = keywords(question.text, language, limit=16)
    unanswered = " ".join(word for word in words if said.isdisjoint(terms(word, language)))
    queries = [f"{name} {unanswered}" for name, _ in names.most_common(_MOST_NAMES)]
    return [*queries, " ".join([question.keywords, *question.terms[:3]]), question.text]
