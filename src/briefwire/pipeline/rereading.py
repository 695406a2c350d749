"""Tells what a page's author changed from what a newer reader merely reads otherwise."""

import re
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from briefwire.documents.symbols import TICKED, UNTICKED
from briefwire.schemas.memory import KnownPage
from briefwire.schemas.page import CELL_SEPARATOR, Page, is_document
from briefwire.text.characters import RIGHT_TO_LEFT_LETTER, UNSPACED
from briefwire.text.sentences import Span

_WORD = re.compile(rf"[{UNSPACED}]|\d+|[^\W\d_{UNSPACED}]+")
_SYMBOL = re.compile("[α-ωΑ-Ω^±≤≥×°−\ufffd]")
_FEWEST_WORDS = 6
_STILL_THERE = 0.4
"""The share of its pairs of words that a sentence keeps, in whatever order lines are read."""


class Rereading:
    """A page's last snapshot and its new one. If one reader made both, any difference counts."""

    def __init__(self, known: KnownPage, before: Page, now: Page) -> None:
        self._before, self._now = before, now
        self._is_alike = before.reader == now.reader or not now.text
        is_same_file = is_document(known.page.hit.url) and not known.whole
        self._is_unedited = is_same_file or "" != before.validator == now.validator

    def was_revised(self, sentence: str, after: Span | None) -> bool:
        """Of a sentence that the page no longer has as it was; `after` is the most like it."""
        if self._is_alike or self._is_unedited:
            return self._is_alike
        if RIGHT_TO_LEFT_LETTER.search(sentence) and self._now.marks:
            return False
        if after and any(segment.kind == "code" for segment in self._now.segments_in(*after)):
            return False
        if after and self._is_substituted(sentence, self._now.text[after.start : after.end]):
            return True
        return not self._now.unread and not after and _is_missing(sentence, self._new_pairs)

    def was_added(self, span: Span) -> bool:
        """Of a sentence that the last snapshot lacks. Readers differ least in plain paragraphs."""
        if self._is_alike or self._is_unedited:
            return self._is_alike
        sentence = self._now.text[span.start : span.end]
        segments = self._now.segments_in(*span)
        is_plain = all(segment.kind == "paragraph" and not segment.ocr for segment in segments)
        is_form = TICKED in sentence or UNTICKED in sentence
        is_turned = RIGHT_TO_LEFT_LETTER.search(sentence) and self._now.marks
        return is_plain and not (is_form or is_turned) and _is_missing(sentence, self._old_pairs)

    @cached_property
    def _old_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(_words(self._before.text)))

    @cached_property
    def _new_pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(_words("\n".join([self._now.text, *self._now.withheld]))))

    def _is_substituted(self, before: str, after: str) -> bool:
        """Readers drop, restore, split and move words. Only an author puts one for another."""
        old, new = _words(before), _words(after)
        withheld = _words(" ".join(self._now.withheld))
        edits = SequenceMatcher(a=old, b=new, autojunk=False).get_opcodes()
        for kind, start, end, new_start, new_end in edits:
            lost, gained = "".join(old[start:end]), "".join(new[new_start:new_end])
            if kind == "equal" or lost == gained or _SYMBOL.search(gained):
                continue
            if lost and any(lost.replace(word, "", 1) in ("", gained) for word in withheld):
                continue
            old_pairs = pairwise(old[max(start - 1, 0) : end + 1])
            new_pairs = pairwise(new[max(new_start - 1, 0) : new_end + 1])
            is_gone = self._new_pairs.isdisjoint(old_pairs)
            is_new = self._old_pairs.isdisjoint(new_pairs)
            is_within = start and end < len(old) and CELL_SEPARATOR not in before + after
            is_word = is_within and (lost + gained).isalpha() and not self._now.marks
            is_figure = (
                is_within and lost.isdecimal() and gained.isdecimal() and not self._now.marks
            )
            if is_figure or (is_gone and is_new and (kind == "replace" or is_word)):
                return True
        return False


def _is_missing(sentence: str, pairs: set[tuple[str, str]]) -> bool:
    words = _words(sentence)
    if CELL_SEPARATOR in sentence or sum(map(str.isalpha, words)) < _FEWEST_WORDS:
        return False
    return sum(pair in pairs for pair in pairwise(words)) < _STILL_THERE * (len(words) - 1)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
