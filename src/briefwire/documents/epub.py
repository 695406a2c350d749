"""EPUB: a book's chapters are web pages."""

import re

from briefwire.documents.builder import PageBuilder
from briefwire.documents.elements import attribute
from briefwire.documents.encodings import decode
from briefwire.documents.html.whole import add_html
from briefwire.documents.package import Package, beside
from briefwire.errors import Unreadable
from briefwire.schemas.page import Page
from briefwire.text.dates import stated_date

# As HTML, <title/> or <s/> would run to the end of the chapter.
_SELF_CLOSED = re.compile(r"<(?!br|hr|img)(\w+)([^<>]*)/>")


def epub_to_page(package: Package) -> Page:
    name = attribute(package.part("META-INF/container.xml").find(".//{*}rootfile"), "full-path")
    book, page = package.part(name), PageBuilder()
    files = {item.get("id"): beside(name, item.get("href", "")) for item in book.iter("{*}item")}
    locks = package.part("META-INF/encryption.xml").iter("{*}CipherReference")
    locked = {beside("", lock.get("URI", "")) for lock in locks}
    sheets = [decode(package.open(file).read()) for file in package.names if file.endswith(".css")]
    for number, entry in enumerate(book.iter("{*}itemref"), 1):
        if (file := files.get(entry.get("idref"), "")) in locked:
            raise Unreadable("the book is encrypted")
        if file in package.names:
            page.begin(f"section {number}")
            chapter = decode(package.open(file).read(), "text/html; charset=utf-8")
            add_html(page, _SELF_CLOSED.sub(r"<\1\2></\1>", chapter), sheets)
        else:
            page.leave_out(f"section {number}", "it is missing from the file")
    return page.build(
        title=book.findtext(".//{*}title"),
        author=book.findtext(".//{*}creator"),
        published=stated_date(book.findtext(".//{*}date") or ""),
    )
