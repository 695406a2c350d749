"""What a file is. Its content decides; its name and declared type only tell text kinds apart."""

import re
from pathlib import PurePosixPath
from typing import Literal

from briefwire.documents.encodings import decode
from briefwire.errors import Unreadable

Kind = Literal["pdf", "docx", "html", "markdown", "csv", "text"]

HEAD_BYTES = 8192
"""How much of a file `kind_of` looks at."""

SUFFIXES: dict[str, Kind] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".mkd", ".rmd", ".qmd"), "markdown"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".txt", ".text", ".rst", ".adoc", ".org"), "text"),
}
_MEDIA_TYPES: dict[str, Kind] = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
}
_UNSUPPORTED = {
    rb"\xd0\xcf\x11\xe0": "an encrypted or old-format Office file; save it as a plain DOCX or PDF",
    rb"\{\\rtf": "an RTF file; save it as DOCX or PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\x00|MM\x00\*": "an image, with no text",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "an archive; unpack it first",
}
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
    if head.startswith(b"PK\x03\x04"):
        return "docx"  # Or another ZIP file, which shows when it is opened.
    for signature, what in _UNSUPPORTED.items():
        if re.match(signature, head, re.DOTALL):
            raise Unreadable(f"it is {what}")
    text = decode(head)
    if len(_CONTROL.findall(text)) > max(2, len(text) / 20):
        raise Unreadable("it is not a PDF, DOCX, HTML, Markdown, CSV or text file")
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
