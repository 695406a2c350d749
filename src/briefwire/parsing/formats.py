"""Hands a file to the reader of its format."""

from dataclasses import dataclass

from briefwire.errors import Unreadable
from briefwire.parsing.encodings import decode
from briefwire.parsing.kinds import Kind
from briefwire.parsing.walls import Blank, refuse_walls
from briefwire.schemas.pages import Page


@dataclass(frozen=True)
class Job:
    kind: Kind
    content_type: str
    fetched: bool


def read(data: bytes, job: Job) -> Page:
    """A page that has text. Whatever goes wrong is `Unreadable`, so it costs this page only."""
    try:
        page = _read(data, job)
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable(f"it could not be read as {job.kind} ({type(error).__name__})") from error
    if job.fetched:
        refuse_walls(page)
    if not page.text:
        raise Blank("it has no text")
    return page


def _read(data: bytes, job: Job) -> Page:
    match job.kind:
        case "pdf":
            from briefwire.parsing.pdf import pdf_to_page

            return pdf_to_page(data)
        case "docx":
            from briefwire.parsing.word import docx_to_page

            return docx_to_page(data)
        case "html":
            from briefwire.parsing.html import html_to_page as to_page
        case "markdown":
            from briefwire.parsing.markdown import markdown_to_page as to_page
        case "csv":
            from briefwire.parsing.delimited import csv_to_page as to_page
        case "text":
            from briefwire.parsing.plain import text_to_page as to_page
    return to_page(decode(data, job.content_type))
