"""Makes clean lines, and pages with marks, of the fragments and captions that services send."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from typing import NamedTuple

from briefwire.concurrency import IMPORTING
from briefwire.schemas.page import Mark, Page
from briefwire.text.characters import one_line

_BLOCKS = frozenset({"blockquote", "br", "div", "li", "p", "pre", "tr"})
_UNSEEN = frozenset({"script", "style"})

MIN_PASSAGE_SECONDS = 10
MAX_PASSAGE_SECONDS = 30
"""Recognised speech often has no full stops, so time alone must end its passages."""

_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)]?$")
_SOUND = re.compile(r"\[[^\[\]]*\]")


class MarkedText(NamedTuple):
    """Text that is cited by a label and an address of its own: a comment, or a moment."""

    text: str
    label: str
    url: str


def clean_lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def html_to_text(fragment: str) -> str:
    """One line for each block."""
    reader = _TextReader()
    # Some releases of the parser raise on an unknown section such as "<![x]>".
    reader.feed(fragment.replace("<![", "&lt;!["))
    reader.close()
    return clean_lines("".join(reader.pieces))


def markdown_page(markdown: str) -> Page:
    """Slow the first time, and on long texts: call it on a thread."""
    with IMPORTING:
        from briefwire.documents.markdown import markdown_to_page

    return markdown_to_page(markdown)


def marked_page(passages: Iterable[MarkedText]) -> Page:
    """The passages that hold any text, each starting a line and a mark."""
    texts, marks, start = [], [], 0
    for passage in passages:
        if text := clean_lines(passage.text):
            texts.append(text)
            marks.append(Mark(start=start, label=passage.label, url=passage.url))
            start += len(text) + 1
    return Page(text="\n".join(texts), marks=tuple(marks))


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen = False
        self._preformatted = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._cross(tag, entering=True)

    def handle_endtag(self, tag: str) -> None:
        self._cross(tag, entering=False)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.pieces.append(data if self._preformatted else re.sub(r"\s+", " ", data))

    def _cross(self, tag: str, *, entering: bool) -> None:
        if tag in _BLOCKS:
            self.pieces.append("\n")
        if tag in _UNSEEN:
            self._unseen = entering
        elif tag == "pre":
            self._preformatted = entering


def transcript_page(captions: Iterable[tuple[float, str]], watch_url: str) -> Page:
    """One line and one mark for each passage. The mark's address opens that moment."""
    return marked_page(
        MarkedText(" ".join(texts), _clock(second), f"{watch_url}&t={second}s")
        for second, texts in _runs(captions)
    )


def _runs(captions: Iterable[tuple[float, str]]) -> Iterator[tuple[int, list[str]]]:
    began = 0.0
    texts: list[str] = []
    for start, caption in captions:
        text = one_line(caption)
        if not text or _SOUND.fullmatch(text):
            continue
        if texts and _is_complete(texts[-1], start - began):
            yield int(began), texts
            texts = []
        if not texts:
            began = start
        texts.append(text)
    if texts:
        yield int(began), texts


def _is_complete(last_caption: str, seconds: float) -> bool:
    at_full_stop = _SENTENCE_END.search(last_caption)
    return seconds >= (MIN_PASSAGE_SECONDS if at_full_stop else MAX_PASSAGE_SECONDS)


def _clock(second: int) -> str:
    minutes, seconds = divmod(second, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
