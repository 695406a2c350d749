"""E-mail, with its attachments."""

import re
from collections.abc import Callable, Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import cast

from briefwire.documents.builder import PageBuilder
from briefwire.documents.encodings import decode
from briefwire.documents.html.whole import add_html
from briefwire.documents.lines import clean_line, label
from briefwire.documents.text import add_text
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page

ReadFile = Callable[[bytes, str, str], Page]
"""Takes the bytes, the name and the content type."""

_SHOWN_HEADERS = ("From", "To", "Cc", "Date")
_SOFT_BREAK = re.compile(r"(?<!^--) \n(?=\S)", re.MULTILINE)


def mail_to_page(data: bytes, read_file: ReadFile) -> Page:
    message, page = message_from_bytes(data, policy=policy.default), PageBuilder()
    page.add("heading", subject := clean_line(message.get("Subject", "")), 1)
    for name in (name for name in _SHOWN_HEADERS if name in message):
        page.add("margin", clean_line(f"{name}: {message[name]}"))
    # The plain version of a message cannot show what is struck out, raised or in a table.
    if body := cast(EmailMessage | None, message.get_body(("html", "plain"))):
        _add_body(page, body)
    for part in _attachments(message, body):
        name = label(part.get_filename()) or "attachment"
        try:
            page.add_page(read_file(_content(part), name, part.get("Content-Type", "")), name)
        except Unreadable as error:
            page.leave_out(name, str(error))
    sent = getattr(message["Date"], "datetime", None)
    return page.build(title=subject, author=message["From"], published=sent and sent.date())


def _add_body(page: PageBuilder, body: EmailMessage) -> None:
    text = decode(_content(body), body.get("Content-Type", ""))
    if body.get_content_subtype() == "html":
        add_html(page, text)
    elif str(body.get_param("format")).lower() == "flowed":
        add_text(page, _SOFT_BREAK.sub("" if body.get_param("delsp") == "yes" else " ", text))
    else:
        add_text(page, text)


def _attachments(part: EmailMessage, body: EmailMessage | None) -> Iterator[EmailMessage]:
    """Not the body's other versions, the logos within it, or a signature."""
    if part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            is_version = inner.get_content_maintype() == "text" and not inner.get_filename()
            if not (is_version and part.get_content_subtype() == "alternative"):
                yield from _attachments(cast(EmailMessage, inner), body)
    elif part is not body and not part.get_content_subtype().endswith("signature"):
        is_logo = part.get_content_maintype() == "image" and "Content-ID" in part
        if part.is_attachment() or not is_logo:
            yield part


def _content(part: EmailMessage) -> bytes:
    if part.is_multipart():  # A forwarded message.
        return cast(EmailMessage, part.get_payload(0)).as_bytes()
    return cast(bytes, part.get_payload(decode=True))
