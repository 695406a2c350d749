"""The run's topic and evidence, as prompts show them."""

import re
from collections.abc import Collection, Iterable, Sequence
from urllib.parse import urlsplit

from briefwire.checking.grounds import Ground, context
from briefwire.ranking.credibility import rate
from briefwire.schemas.page import known_as
from briefwire.services.reporter.research import Quote, ReadPage, Research
from briefwire.text.sentences import split_sentences
from briefwire.text.shorten import clip
from briefwire.text.tokens import count_tokens

_OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:evidence|statements|body|headings|notes))", re.IGNORECASE)
_LEANS_BACK = re.compile(
    r"\W*(?:[a-z]|(?:It|Its|They|Their|Th[ie]se?|That|Those|S?[Hh]e|Such|But)\b)"
)
_SHORT_QUOTE_TOKENS = 12


def defused(text: str, tokens: int) -> str:
    """Untrusted text, clipped, which cannot close a tag of ours."""
    return clip(_OUR_TAGS.sub("‹", " ".join(text.split())), tokens)


def tagged(tag: str, lines: Iterable[str]) -> str:
    return "\n".join([f"<{tag}>", *lines, f"</{tag}>"])


class Desk:
    """Texts are clipped in proportion to the smallest window, so that any one of them fits."""

    def __init__(self, research: Research, quotes: Sequence[Quote], window: int) -> None:
        self.research = research
        self.language = research.language
        self.quotes = {quote.id: quote for quote in quotes}
        self.room = min(window // 16, 500)
        self._grounds: dict[str, Ground] = {}
        self._sizes: dict[str, int] = {}

    def grounds(self, cites: Iterable[str]) -> list[Ground]:
        return [self._ground(self.quotes[name]) for name in cites]

    def bare_grounds(self, cites: Iterable[str]) -> list[Ground]:
        """The grounds without the text around the quotes."""
        cited = (self.quotes[name] for name in cites)
        return [Ground(e.text, e.source.title, e.source.hit.url, e.source.published) for e in cited]

    def brief(self) -> str:
        request = self.research.request
        focus = f"Focus: {defused(request.focus, self.room // 2)}\n" if request.focus else ""
        return (
            f"Topic: {defused(request.topic, self.room)}\n{focus}"
            f"Today: {self.research.today}. Write in the language with the code {self.language}."
        )

    def evidence(self, cites: Iterable[str], in_context: Collection[str] = ()) -> str:
        """The quotes under their sources, in the order of each page, and no text twice."""
        by_source: dict[str, list[Quote]] = {}
        for name in dict.fromkeys(cites):
            by_source.setdefault(self.quotes[name].source.id, []).append(self.quotes[name])
        lines = []
        for cited in by_source.values():
            cited.sort(key=lambda quote: quote.finding.start)
            lines.append(self._source(cited[0].source))
            shown_to = 0
            limits = [*(quote.finding.start for quote in cited[1:]), None]
            for quote, limit in zip(cited, limits, strict=True):
                before, after = self._surroundings(quote, quote.id in in_context)
                start, end = quote.finding.start, quote.finding.end
                before = before[max(0, len(before) - start + shown_to) :]
                after = after if limit is None else after[: max(0, limit - end)]
                lines.append(self._quote(quote, before, after))
                shown_to = end + len(after)
        return tagged("evidence", lines)

    def _source(self, page: ReadPage) -> str:
        site = urlsplit(page.hit.url).hostname
        facts = [site, page.published, f"{rate(page.hit.url).level} credibility"]
        name = defused(known_as(page.page, page.hit), 28)
        return f"Source: {name} ({', '.join(str(f) for f in facts if f)})"

    def size(self, quote: Quote) -> int:
        """The tokens that the quote takes in a prompt, its source aside."""
        if quote.id not in self._sizes:
            shown = self._quote(quote, *self._surroundings(quote, whole=False))
            self._sizes[quote.id] = count_tokens(shown)
        return self._sizes[quote.id]

    def _quote(self, quote: Quote, before: str, after: str) -> str:
        around = (("before", defused(before, self.room)), ("after", defused(after, self.room)))
        notes = "".join(f" {{just {side}: {text}}}" for side, text in around if text)
        return f"[{quote.id}] {defused(quote.text, self.room)}{notes}"

    def _surroundings(self, quote: Quote, whole: bool) -> tuple[str, str]:
        """Context is dear: short of a deep run, only a quote that cannot stand alone gets any."""
        before, after = context(quote.source.page.text, quote.finding.start, quote.finding.end)
        if whole or self.research.request.depth == "deep":
            return before, after
        leans = _LEANS_BACK.match(quote.text) or count_tokens(quote.text) < _SHORT_QUOTE_TOKENS
        sentences = split_sentences(before) if leans else []
        return before[sentences[-1].start :] if sentences else "", ""

    def _ground(self, quote: Quote) -> Ground:
        if quote.id not in self._grounds:
            source, finding = quote.source, quote.finding
            self._grounds[quote.id] = Ground.around(
                source.page.text,
                finding.start,
                finding.end,
                title=source.title,
                url=source.hit.url,
                published=source.published,
            )
        return self._grounds[quote.id]
