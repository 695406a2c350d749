"""The run's topic and evidence, as prompts show them."""

import re
from collections.abc import Collection, Iterable, Sequence
from urllib.parse import urlsplit

from briefwire.checking.grounds import Ground, context
from briefwire.models.material import clip
from briefwire.services.reporter.dossier import Dossier, Exhibit, ReadPage
from briefwire.steps.credibility import rate
from briefwire.text.sentences import split_sentences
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

    def __init__(self, dossier: Dossier, exhibits: Sequence[Exhibit], window: int) -> None:
        self.dossier = dossier
        self.language = dossier.language
        self.exhibits = {exhibit.id: exhibit for exhibit in exhibits}
        self.room = min(window // 16, 500)
        self._grounds: dict[str, Ground] = {}
        self._sizes: dict[str, int] = {}

    def grounds(self, cites: Iterable[str]) -> list[Ground]:
        return [self._ground(self.exhibits[name]) for name in cites]

    def bare_grounds(self, cites: Iterable[str]) -> list[Ground]:
        """The grounds without the text around the quotes."""
        cited = (self.exhibits[name] for name in cites)
        return [
            Ground(e.quote, e.source.title, e.source.hit.url, e.source.published) for e in cited
        ]

    def brief(self) -> str:
        request = self.dossier.request
        focus = f"Focus: {defused(request.focus, self.room // 2)}\n" if request.focus else ""
        return (
            f"Topic: {defused(request.topic, self.room)}\n{focus}"
            f"Today: {self.dossier.today}. Write in the language with the code {self.language}."
        )

    def evidence(self, cites: Iterable[str], in_context: Collection[str] = ()) -> str:
        """The quotes under their sources, in the order of each page, and no text twice."""
        by_source: dict[str, list[Exhibit]] = {}
        for name in dict.fromkeys(cites):
            by_source.setdefault(self.exhibits[name].source.id, []).append(self.exhibits[name])
        lines = []
        for cited in by_source.values():
            cited.sort(key=lambda exhibit: exhibit.finding.start)
            lines.append(self._source(cited[0].source))
            shown_to = 0
            limits = [*(exhibit.finding.start for exhibit in cited[1:]), None]
            for exhibit, limit in zip(cited, limits, strict=True):
                before, after = self._surroundings(exhibit, exhibit.id in in_context)
                start, end = exhibit.finding.start, exhibit.finding.end
                before = before[max(0, len(before) - start + shown_to) :]
                after = after if limit is None else after[: max(0, limit - end)]
                lines.append(self._quote(exhibit, before, after))
                shown_to = end + len(after)
        return tagged("evidence", lines)

    def _source(self, page: ReadPage) -> str:
        site = urlsplit(page.hit.url).hostname
        facts = [site, page.published, f"{rate(page.hit.url).level} credibility"]
        return f"Source: {defused(page.title, 28)} ({', '.join(str(f) for f in facts if f)})"

    def size(self, exhibit: Exhibit) -> int:
        """The tokens that the exhibit takes in a prompt, its source aside."""
        if exhibit.id not in self._sizes:
            shown = self._quote(exhibit, *self._surroundings(exhibit, whole=False))
            self._sizes[exhibit.id] = count_tokens(shown)
        return self._sizes[exhibit.id]

    def _quote(self, exhibit: Exhibit, before: str, after: str) -> str:
        around = (("before", defused(before, self.room)), ("after", defused(after, self.room)))
        notes = "".join(f" {{just {side}: {text}}}" for side, text in around if text)
        return f"[{exhibit.id}] {defused(exhibit.quote, self.room)}{notes}"

    def _surroundings(self, exhibit: Exhibit, whole: bool) -> tuple[str, str]:
        """Context is dear: short of a deep run, only a quote that cannot stand alone gets any."""
        before, after = context(
            exhibit.source.page.text, exhibit.finding.start, exhibit.finding.end
        )
        if whole or self.dossier.request.depth == "deep":
            return before, after
        leans = (
            _LEANS_BACK.match(exhibit.quote) or count_tokens(exhibit.quote) < _SHORT_QUOTE_TOKENS
        )
        sentences = split_sentences(before) if leans else []
        return before[sentences[-1].start :] if sentences else "", ""

    def _ground(self, exhibit: Exhibit) -> Ground:
        if exhibit.id not in self._grounds:
            source, finding = exhibit.source, exhibit.finding
            self._grounds[exhibit.id] = Ground.around(
                source.page.text,
                finding.start,
                finding.end,
                title=source.title,
                url=source.hit.url,
                published=source.published,
            )
        return self._grounds[exhibit.id]
