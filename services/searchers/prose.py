"""Makes clean lines, and pages with marks, of the fragments that services send."""

import re
from collections.abc import Iterable
from html.parser import HTMLParser
from typing import NamedTuple

from briefwire.characters import one_line
from briefwire.schemas.pages import Mark, Page
from briefwire.web.threads import IMPORTING

_BLOCKS = frozenset({"blockquote", "br", "div", "li", "p", "pre", "tr"})
_UNSEEN = frozenset({"script", "style"})


class Passage(NamedTuple):
    """Text that is cited by a label and an address of its own: a comment, or a moment."""

    text: str
    label: str
    url: str


def clean_lines(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut between words unless that loses half of it."""
    line = one_line(text)
    if len(line) <= limit:
        return line
    space = line.rfind(" ", limit // 2, limit + 1)
    return line[: space if space > 0 else limit]


def html_to_text(fragment: str) -> str:
    """One line for each block."""
    reader = _TextReader()
    # Some releases of the parser raise on an unknown section such as "<![x]>".
    reader.feed(fragment.replace("<![", "&lt;!["))
    reader.close()
    return clean_lines("".join(reader.pieces))


def markdown_to_text(markdown: str) -> str:
    """Slow the first time, and on long texts: call it on a thread."""
    with IMPORTING:
        from briefwire.parsing.markdown import markdown_to_page

    return markdown_to_page(markdown).text


def marked_page(passages: Iterable[Passage]) -> Page:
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
