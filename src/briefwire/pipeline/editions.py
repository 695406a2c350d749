"""Two readings of one page, compared by what they say and not by how they look."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from datetime import date
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from briefwire.schemas.page import Page
from briefwire.text.characters import UNSPACED
from briefwire.text.sentences import FOOTNOTE, Span, split_sentences

REWORDED = 0.5
"""The share of its words that a sentence keeps, in order, to count as changed and not withdrawn."""

_DATE = (
    r"(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|\d\d?(?:st|nd|rd|th)? \w{3,9}\.?,? \d{4}"
    r"|\w{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})(?:[ ,t]+(?:at )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?"
)
_AGO = r"(?:\d+|an?) (?:second|minute|hour|day|week|month|year)s? ago"
_STAMP = re.compile(
    rf"(?:\b(?:as of|last (?:updated|modified|edited|reviewed|checked))|(?:^|(?<=[(|·]) ?)"
    rf"(?:updated|posted|published|retrieved|accessed))(?: on)?:? (?:{_DATE}|{_AGO})"
)
# Signs, currencies and comparisons change what a figure means. Other punctuation is layout.
_TOKEN = re.compile(
    rf"[{UNSPACED}]|(?:(?<![\w%)])-)?\d+(?:[.,]\d+)*|[^\W\d_{UNSPACED}]+|[%$€£¥₹<>≤≥±=+]"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


def gist(text: str, published: date | None = None) -> str:
    """The words and figures, each between spaces, without footnote marks or time stamps."""
    text = unicodedata.normalize("NFKC", FOOTNOTE.sub("", text)).casefold()
    text = _STAMP.sub("", " ".join(text.replace("−", "-").replace("\u00ad", "").split()))
    text = _THOUSANDS.sub("", text.removeprefix(f"on {published},"))
    return "".join(f" {token} " for token in _TOKEN.findall(text))


class Fate(NamedTuple):
    """What became of one sentence."""

    before: Span
    after: Span | None
    same: bool


class Edition:
    def __init__(self, page: Page) -> None:
        self.text = page.text
        self.spans = split_sentences(page.text)
        self._published = page.published
        self._said = [self.gist(page.text[start:end]) for start, end in self.spans]
        self._sentences = set(self._said)
        self._starts = [0, *accumulate(len(said) for said in self._said)]
        self._whole = "".join(self._said)

    def gist(self, sentence: str) -> str:
        return gist(sentence, self._published)

    def says(self, wanted: str) -> bool:
        return wanted in self._sentences or wanted in self._whole

    def added_since(self, old: "Edition") -> list[Span]:
        return [
            span for span, said in zip(self.spans, self._said, strict=True) if not old.says(said)
        ]

    def fates(self, old: "Edition", start: int, end: int) -> list[Fate]:
        """For each sentence of `old.text[start:end]`, where it is in this edition."""
        quoted = [Span(start + a, start + b) for a, b in split_sentences(old.text[start:end])]
        fates: list[Fate] = []
        for span in quoted:
            if wanted := old.gist(old.text[span.start : span.end]):
                near = fates[-1].after.end if fates and fates[-1].after else span.start
                same = self._find(wanted, old, near)
                fates.append(Fate(span, same or self._rewording(wanted, old), same is not None))
        return fates

    def _find(self, wanted: str, old: "Edition", near: int) -> Span | None:
        """Sentences may be split or joined anew, but one that gained words says something else."""
        places = []
        for match in re.finditer(re.escape(wanted), self._whole):
            first = bisect_right(self._starts, match.start()) - 1
            last = bisect_right(self._starts, match.end() - 1) - 1
            if all(map(old.says, self._said[first : last + 1])):
                is_part = self._starts[last + 1] - self._starts[first] > len(wanted)
                places.append((is_part, Span(self.spans[first].start, self.spans[last].end)))
        # A longer sentence that was there all along is another sentence, not this one.
        places = [(part, span) for part, span in places if not (part and self._is_old(span, old))]
        best = min(places, key=lambda place: (place[0], abs(place[1].start - near)), default=None)
        return best[1] if best else None

    def _is_old(self, span: Span, old: "Edition") -> bool:
        return self.gist(self.text[span.start : span.end]) in old._sentences

    def _rewording(self, wanted: str, old: "Edition") -> Span | None:
        matcher = SequenceMatcher(b=wanted.split(), autojunk=False)
        best, found = REWORDED, None
        for span, said in zip(self.spans, self._said, strict=True):
            if said not in old._sentences:
                matcher.set_seq1(said.split())
                if matcher.quick_ratio() >= best and (ratio := matcher.ratio()) >= best:
                    best, found = ratio, span
        return found


def blanked(page: Page, kept: Iterable[tuple[int, int]]) -> Page:
    pieces, at = [], 0
    for start, end in sorted(kept):
        start = max(start, at)
        pieces += ["\n" * (start - at), page.text[start:end]]
        at = max(at, end)
    kept_facts = {"published": page.published, "private": page.private, "reader": page.reader}
    return Page(text="".join(pieces)).model_copy(update=kept_facts)
