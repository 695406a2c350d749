"""What changed since the topic's last run, and whether its prose can be kept."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from briefwire.pipeline.editions import Edition, gist
from briefwire.pipeline.pages import Previous, ReadPage
from briefwire.pipeline.rereading import Rereading
from briefwire.pipeline.view import View
from briefwire.ranking.quotable import quotability
from briefwire.schemas.briefing import EDITION, Briefing, Change, Evidence, Funnel
from briefwire.schemas.findings import Passage
from briefwire.services.reporter.body import Body, Quote, Statements
from briefwire.services.reporter.comparing import News
from briefwire.services.reporter.quotes import sentences_in
from briefwire.services.reporter.research import Research
from briefwire.text.overlap import Said
from briefwire.text.sentences import Span, split_sentences
from briefwire.text.terms import terms

NEARLY = 0.8
MOST_UNQUOTED = 3
"""For each sub-question."""
RETOLD = 0.75
"""A sentence retells another that has all of its figures, and this share of its words."""


def revised(research: Research) -> Iterator[Change]:
    for page in research.pages:
        for revision in page.revisions:
            kind = "withdrawn" if revision.after is None else "changed"
            yield _change(
                research,
                page,
                revision.question,
                kind=kind,
                before=revision.before,
                after=revision.after,
            )


def arrived(research: Research, news: News) -> Iterator[Change]:
    for quote, disputed in news.items():
        yield _change(
            research,
            quote.source,
            quote.finding.question,
            kind="contradicted" if disputed else "new",
            before=disputed.text if disputed else None,
            after=quote.text,
        )


def may_be_news(research: Research, previous: Previous, shown: Sequence[Passage]) -> list[Quote]:
    """The sentences added to known pages, and those of new pages that a writer would be shown."""
    pages = {page.id: page for page in research.pages}
    added = [Quote.at(page, *span) for page in research.pages for span in page.added]
    view = View(pages, [passage for passage in shown if passage.page not in previous.pages])
    stating = (unit for unit in view.units.values() if quotability(unit.text))
    found = [Quote.at(unit.source, *unit.span) for unit in stating]
    return unheard(research, previous, [*added, *found])


def passages_with(research: Research, news: News) -> list[Passage]:
    """Where the changes stand, so that a writer short of room still sees them."""
    places = [
        (quote.source, quote.finding.start, quote.finding.end)
        for pair in news.items()
        for quote in filter(None, pair)
    ]
    for page in research.pages:
        for after in (revision.after for revision in page.revisions if revision.after):
            places.append((page, start := page.page.text.index(after), start + len(after)))
    return [page.passage_around(start, end) for page, start, end in places]


def _change(research: Research, page: ReadPage, question: str, **what: str | None) -> Change:
    subject = next((q.subject for q in research.plan.questions if q.id == question), "")
    where = {"source": page.id, "title": page.title, "url": page.hit.url, "subject": subject}
    return Change.model_validate(where | what)


def unheard(research: Research, previous: Previous, quotes: Sequence[Quote]) -> list[Quote]:
    """Neither an old fact at a new address, nor the new wording of a changed quote."""
    pages = previous.pages
    moved = [
        e for e in quotes if e.source.page.text != getattr(pages.get(e.source.id), "text", None)
    ]
    if not moved:
        return []
    editions = [Edition(page) for page in pages.values()]
    cited = [
        sentence
        for known in previous.memory.pages
        for finding in known.extraction.findings
        for sentence in sentences_in(pages[known.page.id].text[finding.start : finding.end])
    ]
    cited += [r.after for page in research.pages for r in page.revisions if r.after]
    said: Said[bool] = Said()
    for text in cited:
        said.add(text, True)
    facts = [_fact(text, research.plan.language) for text in cited]

    def was_heard(sentence: str, its_gist: str) -> bool:
        if any(edition.says(its_gist) for edition in editions) or said.find(sentence):
            return True
        words, figures = _fact(sentence, research.plan.language)
        return any(
            figures and figures <= known and len(words & other) >= RETOLD * len(words)
            for other, known in facts
        )

    known_pages = {known.page.id: known for known in previous.memory.pages}
    rereadings = {
        page.id: Rereading(known_pages[page.id], pages[page.id], page.page)
        for page in research.pages
        if page.id in known_pages
    }

    def is_news(quote: Quote) -> bool:
        page, start = quote.source, quote.finding.start
        rereading = rereadings.get(page.id)
        spans = [Span(start + first, start + last) for first, last in split_sentences(quote.text)]
        added = (span for span in spans if not rereading or rereading.was_added(span))
        sentences = (page.page.text[span.start : span.end] for span in added)
        is_heard = all(was_heard(s, gist(s, page.page.published)) for s in sentences)
        return not is_heard and page.id not in previous.memory.unreadable

    return list(filter(is_news, moved))


def worth_telling(news: Sequence[Quote], quoted: Sequence[Quote]) -> list[Quote]:
    """Ranked news that is quoted, or fits its sub-question as well as the usual quote does.

    A short notice cannot outrank a long page for a place in the briefing, but it is still news.
    """
    fits: defaultdict[str, list[float]] = defaultdict(list)
    for quote in quoted:
        fits[quote.finding.question].append(quote.finding.fit)
    places, unquoted, told = {quote.place for quote in quoted}, Counter[str](), []
    for quote in news:
        question = quote.finding.question
        if quote.place in places:
            told.append(quote)
        elif fits[question] and quote.finding.fit >= NEARLY * median(fits[question]):
            unquoted[question] += 1
            told += [quote] * (unquoted[question] <= MOST_UNQUOTED)
    return told


def _fact(sentence: str, language: str) -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(terms(sentence, language)), frozenset(re.findall(r"\d+(?:[.,]\d+)*", sentence))


def cited_again(research: Research, briefing: Briefing) -> dict[str, Quote]:
    """By the id that the last briefing cited it under, each quote that its page still has."""
    quotes = (
        Quote(page, finding) for page in research.pages for finding in page.extraction.findings
    )
    now: defaultdict[tuple[str, str], list[Quote]] = defaultdict(list)
    for quote in quotes:
        now[quote.source.id, gist(quote.text)].append(quote)
    return {
        evidence.id: min(alike, key=lambda quote: abs(quote.finding.start - evidence.start))
        for evidence in briefing.evidence
        if (alike := now.get((evidence.source, gist(evidence.quote))))
    }


def _context_then(previous: Previous, evidence: Evidence) -> list[str]:
    """The same price under another heading is another fact."""
    text = previous.pages[evidence.source].text
    return [gist(text[one.start : one.end]) for one in evidence.context]


def _context_now(quote: Quote) -> list[str]:
    return [gist(quote.source.page.text[start:end]) for start, end in quote.context]


def carried_body(research: Research, previous: Previous) -> Body | None:
    """The last briefing's prose, on its quotes as they stand now."""
    last = previous.briefing
    cited = cited_again(research, last)
    is_prose = last.statements and not last.quotes_only and last.edition == EDITION
    if not is_prose or last.status == "partial" or len(cited) < len(last.evidence):
        return None
    if any(_context_then(previous, e) != _context_now(cited[e.id]) for e in last.evidence):
        return None
    statements = Statements()
    for statement in last.statements:
        quotes = [cited[id] for id in statement.evidence]
        text = quotes[0].text if statement.check == "quoted" else statement.text
        statements.add(text, quotes, statement.check, statement.working)
    count = len(statements.quotes)
    return Body(
        sections=last.sections,
        statements=tuple(statements.made),
        quotes=statements.quotes,
        answer=last.answer,
        answered=last.answered,
        coverage=last.coverage,
        missing={gap.question: gap.missing for gap in previous.memory.carried.open},
        confidence=last.confidence,
        funnel=Funnel(extracted=count, offered=count, cited=count),
    )
