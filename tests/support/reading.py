"""Parsing in the test's own process."""

from briefwire.documents.formats import Job, read
from briefwire.documents.kinds import kind_of


def parse(content, name="", content_type="", fetched=False):
    data = content.encode() if isinstance(content, str) else content
    return read(data, Job(kind_of(data, name, content_type), content_type, fetched))


def lines(content, name=""):
    return parse(content, name).text.split("\n")


def blocks(page):
    """The kind and the text of each segment."""
    return [(segment.kind, page.text[segment.start : segment.end]) for segment in page.segments]


def place_of(page, words):
    start = page.text.index(words)
    return page.locator(start, start + len(words))
