"""Cuts text into sentences, by offset, so that a quote is always a slice of its page."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from briefwire.text.stopwords import word_set

MAX_SENTENCE_CHARACTERS = 700
FOOTNOTE = re.compile(r"\[[0-9][0-9,–\- ]{0,20}\]")

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_CLOSERS = "\"'”’“»«)\\]」』）】"
# Latin stops need a space after them; the stops of other scripts end a sentence by themselves.
_OTHER_STOPS = "。！？｡؟۔।॥։።။។"
_STOP = re.compile(
    # A pattern that opens with one class of characters is searched for far faster.
    rf"[.!?…{_OTHER_STOPS}](?:"
    rf"(?P<latin>(?<=[.!?…]))[{_CLOSERS}]{{0,3}}(?:{FOOTNOTE.pattern}){{0,8}}(?=\s)"
    rf"|(?<=[{_OTHER_STOPS}])[{_OTHER_STOPS}]*[\"'”’»)\]」』）】]{{0,3}})"
)
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_WORD = re.compile(r"\s+[\"'“‘„«»(\[¿¡]{0,2}(\w*)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")
_PAUSES = ("; ", "；", ": ", ", ", "，", "、", " ")

_NEVER_LAST = word_set(
    "mr mrs ms dr drs prof st mt sr sra gen gov sen rep rev capt lt col sgt hon vs cf viz "
    "approx ca e.g i.e incl resp bzw vgl ggf evtl inkl sog hr fr mme mlle dott ing "
    "mio mrd tp ts ths ул им проф"
)
_BEFORE_FIGURES = word_set(
    "no nos nr fig figs tab eq ref refs vol pp art sec ch abs abb al est max min ver "
    "jan feb mar apr jun jul aug sep sept oct okt nov dec dez стр рис"
)
_ENDS_OF_NAMES = word_set("al inc ltd co corp jr bros")
_OPENERS = word_set(
    "A After All An As At But For He However I If In It Its Our She That The There These They "
    "This Those To We When While"
)
# German and its neighbours write ordinals with a stop: "am 3. Oktober", "der 2. Platz".
_ORDINAL = re.compile(r"\b(?:[AaIi]m|[vz][ou]m|zur|bis|ab|[Dd](?:e[mnrs]|ie|as)|seit) \d{1,3}$")

_CLAUSE = re.compile(
    r",(?! \d{4}\b) |[;:] | (?:when|while|before|after|than|that|who|whose|which|where) "
)

_POINTS_BACK = re.compile(
    r"(?:It|Its|They|Their|He|His|She|Her|These|Those|That|Such|Both|The (?:latter|former|same)"
    r"|This(?! (?:study|paper|report|article|guide|trial))|But|And|Yet|However|Therefore|Thus"
    r"|Instead|In contrast|Er|Sie|Dies\w*|Il|Elle|Cela|Esto|Nó|Điều này)\b"
    r"|[a-z]+ |[这這它他她]|[こそ]れ"
)


class Span(NamedTuple):
    """A stretch of a text, in code points."""

    start: int
    end: int


def split_sentences(text: str, start: int = 0, end: int = sys.maxsize) -> list[Span]:
    """Every sentence in order, trimmed and never empty. Only white space lies between them."""
    return [
        piece
        for line in _LINE.finditer(text, start, end)
        for sentence in _sentences(text, *line.span())
        for piece in _pieces(text, *sentence)
    ]


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    for stop in _STOP.finditer(text, start, end):
        if stop["latin"] is None or _ends_sentence(text, stop, start, end):
            yield Span(start, stop.end())
            start = stop.end()
    yield Span(start, end)


def _ends_sentence(text: str, stop: re.Match[str], start: int, end: int) -> bool:
    following = _NEXT_WORD.match(text, stop.end(), end)
    after = following[1] if following else ""
    if after.isalpha() and after.islower():  # Not so "iPhone" or "p53", which may open one.
        return False
    if stop[0] != ".":
        return True
    before = text[max(start, stop.start() - 12) : stop.start()]
    word = last[0] if (last := _LAST_WORD.search(before)) else ""
    if word.lower() in _NEVER_LAST or (word.lower() in _BEFORE_FIGURES and after[:1].isdigit()):
        return False
    if word.lower() in _ENDS_OF_NAMES or _INITIALS.fullmatch(word):
        return after in _OPENERS
    numbers_an_item = stop.start() - start <= 6 and before.strip().replace(".", "").isdigit()
    return not numbers_an_item and not _ORDINAL.search(before)


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentence without its margins; an overlong one in parts, cut where a reader pauses."""
    while end - start > MAX_SENTENCE_CHARACTERS:
        cut = _pause(text, start + MAX_SENTENCE_CHARACTERS // 2, start + MAX_SENTENCE_CHARACTERS)
        yield from trimmed(text, start, cut)
        start = cut
    yield from trimmed(text, start, end)


def _pause(text: str, earliest: int, latest: int) -> int:
    for pause in _PAUSES:
        if (found := text.rfind(pause, earliest, latest)) >= 0:
            return found + len(pause)
    return latest


def trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    raw = text[start:end]
    if length := len(raw.strip()):
        start += len(raw) - len(raw.lstrip())
        yield Span(start, start + length)


def points_back(sentence: str) -> bool:
    """Whether it opens with a word that needs the sentence before it."""
    return bool(_POINTS_BACK.match(sentence))


def adjoined(text: str, spans: Iterable[Span], longest: int | None = None) -> list[Span]:
    """Spans in order, joined where only space parts them, so that nothing unchosen gets in."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined else None
        fits = last and (longest is None or span.end - last.start <= longest)
        if last and fits and not text[last.end : span.start].strip():
            joined[-1] = Span(last.start, max(last.end, span.end))
        else:
            joined.append(span)
    return joined


def clauses(question: str) -> list[str]:
    """Its sentences, cut again where an English clause begins."""
    sentences = (question[start:end] for start, end in split_sentences(question))
    return [clause.strip() for sentence in sentences for clause in _CLAUSE.split(sentence)]
