"""Hands a file to the reader of its format."""

from dataclasses import dataclass

from briefwire.documents.encodings import decode
from briefwire.documents.kinds import Kind
from briefwire.documents.walls import Blank, refuse_walls
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page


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
            from briefwire.documents.pdf import pdf_to_page

            return pdf_to_page(data)
        case "docx":
            from briefwire.documents.office import docx_to_page

            return docx_to_page(data)
        case "html":
            from briefwire.documents.html import html_to_page as to_page
        case "markdown":
            from briefwire.documents.markdown import markdown_to_page as to_page
        case "csv":
            from briefwire.documents.delimited import csv_to_page as to_page
        case "text":
            from briefwire.documents.text import text_to_page as to_page
    return to_page(decode(data, job.content_type))
