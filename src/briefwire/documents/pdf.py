"""PDF, with a mark at the start of each page."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium

from briefwire.documents.lines import clean_line, label, stated_title
from briefwire.documents.wrapping import BROKEN_WORD, Wrapping
from briefwire.errors import Unreadable
from briefwire.schemas.page import Mark, Page

_ENCRYPTED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
_HYPHENATION = re.compile("[\x02\ufffe](?:\r\n)?|\xad\r\n")
_PAGE_NUMBER = re.compile(r"^(\d{1,3})\b|\b(\d{1,3})(?: ?(?:of|/) ?\d+)?\W*$")
_EDGE_LINES = 2


def pdf_to_page(data: bytes) -> Page:
    """A file's timestamps say when it was saved, not published, so the page has no date."""
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            pages = [_lines(document, index) for index in range(len(document))]
            title, author = (_property(document, name) for name in ("Title", "Author"))
    except pdfium.PdfiumError as error:
        if error.err_code in _ENCRYPTED:
            raise Unreadable("the PDF is encrypted; save a copy without a password") from None
        raise Unreadable("the PDF is corrupt") from None
    text, marks = _joined(_without_running_lines(pages))
    if not any(map(str.isalpha, text)):
        raise Unreadable("the PDF has no text, as when it is scanned; run OCR on it first")
    return Page(text=text, marks=marks, title=stated_title(title), author=label(author))


def _property(document: pdfium.PdfDocument, name: str) -> str:
    try:
        return str(document.get_metadata_value(name))
    except UnicodeError:
        return ""


def _lines(document: pdfium.PdfDocument, index: int) -> list[str]:
    with closing(document[index]) as page, closing(page.get_textpage()) as characters:
        *hyphenated, last = _HYPHENATION.split(characters.get_text_range())
    lines: list[str] = []
    for part in hyphenated:
        if part_lines := _clean(part):
            lines += [*part_lines[:-1], part_lines[-1] + BROKEN_WORD]
    return lines + _clean(last)


def _clean(text: str) -> list[str]:
    return [clean for line in text.splitlines() if (clean := clean_line(line))]


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Drop headers, footers and page numbers, which cut into sentences."""
    edges = [dict(_edges(lines, number)) for number, lines in enumerate(pages, 1)]
    counts = Counter(shape for page in edges for shape in set(page.values()))
    running = {shape for shape, count in counts.items() if count >= max(3, 0.4 * len(pages))}
    # A line without a page number may be the title or a notice, so it is kept the first time.
    dropped = running.difference(*pages)
    kept = []
    for lines, shapes in zip(pages, edges, strict=True):
        kept.append([line for at, line in enumerate(lines) if shapes.get(at) not in dropped])
        dropped.update(running.intersection(shapes.values()))
    return kept


def _edges(lines: list[str], number: int) -> Iterator[tuple[int, str]]:
    """The first and last lines, written so that they are equal if they count with the pages."""

    def offset(figure: re.Match[str]) -> str:
        return f"<{int(figure[1] or figure[2]) - number}>"

    if len(lines) > 2 * _EDGE_LINES:
        for at in (*range(_EDGE_LINES), *range(len(lines) - _EDGE_LINES, len(lines))):
            yield at, _PAGE_NUMBER.sub(offset, lines[at])


def _joined(pages: list[list[str]]) -> tuple[str, tuple[Mark, ...]]:
    """A sentence that runs over a page break stays whole, with the mark inside it."""
    wrapping = Wrapping([line for lines in pages for line in lines])
    filled = [(number, lines) for number, lines in enumerate(pages, 1) if lines]
    texts: list[str] = []
    marks: list[Mark] = []
    start = 0
    for index, (number, lines) in enumerate(filled, 1):
        text = "\n".join(wrapping.rejoin(lines))
        if index < len(filled):
            following = filled[index][1][0]
            runs_on = following[0].islower() and wrapping.continues(lines[-1], following)
            text = wrapping.open_end(text, following) if runs_on else f"{text}\n"
        texts.append(text.replace(BROKEN_WORD, "-"))
        marks.append(Mark(start=start, label=f"p. {number}"))
        start += len(text)
    return "".join(texts), tuple(marks)
