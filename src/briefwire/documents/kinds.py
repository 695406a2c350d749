"""What a file is. Its content decides; its name and declared type only tell text kinds apart."""

import re
from pathlib import PurePosixPath
from typing import Literal

from briefwire.documents.encodings import decode
from briefwire.errors import Unreadable

Kind = Literal["pdf", "picture", "zip", "ole", "rtf", "mail", "html", "markdown", "csv", "text"]
"""Office files are "zip", or "ole" if they are old. Which one shows only when it is opened."""

ENCRYPTED = "it is encrypted; save a copy without a password"

HEAD_BYTES = 8192
"""How much of a file `kind_of` looks at."""

SUFFIXES: dict[str, Kind] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".mkd", ".rmd", ".qmd"), "markdown"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".txt", ".text", ".rst", ".adoc", ".org"), "text"),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), "mail"),
}
_MEDIA_TYPES: dict[str, Kind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "message/rfc822": "mail",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
}
_SIGNATURES: dict[bytes, Kind] = {
    rb"PK\x03\x04": "zip",
    rb"\xd0\xcf\x11\xe0": "ole",
    rb"\{\\rtf": "rtf",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*": "picture",
}
_ARCHIVE = re.compile(rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a")
_MAIL = re.compile(
    rb"(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:MIME-Version|Message-ID|Received):", re.IGNORECASE
)
_PDF = re.compile(rb"\s*%PDF-|.{1,1024}?%PDF-\d\.\d\s+(%|\d+ \d+ obj)", re.DOTALL)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_WHOLE_HTML = re.compile(
    r"(?>\s|<\?xml.*?>|<!--.*?-->)*+<(!doctype\s+html|html|head|body)\b", re.I | re.S
)
_OPENS_WITH_TAG = re.compile(r"\s*<(!--|(article|div|h[1-6]|main|meta|p|table|title)[\s>])", re.I)
_TAG = re.compile("<[!a-zA-Z]")


def kind_of(data: bytes, name: str = "", content_type: str = "") -> Kind:
    """Raises `Unreadable` for anything else, saying what it is."""
    head = data[:HEAD_BYTES]
    if not head:
        raise Unreadable("it is empty")
    if _PDF.match(head):
        return "pdf"
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if _ARCHIVE.match(head):
        raise Unreadable("it is an archive; unpack it first")
    if _MAIL.match(head):
        return "mail"
    text = decode(head)
    if len(_CONTROL.findall(text)) > max(2, len(text) / 20):
        raise Unreadable("it is not a document of a format that can be read")
    return _text_kind(text, _hint(name, content_type))


def suffix(name: str) -> str:
    return PurePosixPath(name.strip()).suffix.lower()


def _hint(name: str, content_type: str) -> Kind | None:
    media_type = content_type.partition(";")[0].strip().lower()
    return _MEDIA_TYPES.get(media_type) or SUFFIXES.get(suffix(name))


def _text_kind(text: str, hint: Kind | None) -> Kind:
    if _WHOLE_HTML.match(text):
        return "html"
    if hint == "html":
        return "html" if _TAG.search(text) or text.isspace() else "text"
    if hint != "markdown" and _OPENS_WITH_TAG.match(text):
        return "html"
    return hint or "text"
