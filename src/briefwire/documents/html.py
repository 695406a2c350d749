"""HTML: the main text, without menus, adverts and readers' comments."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any, cast

import trafilatura
from lxml.etree import _Element as Element
from trafilatura.settings import Document

from briefwire.documents.html_tables import label_rows
from briefwire.documents.lines import page_of
from briefwire.documents.markup import lines_of, mark_exponents, text_of
from briefwire.schemas.page import Page
from briefwire.text.dates import stated_date

_LOWER = "translate({}, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')"
_META_NAME = _LOWER.format("concat(@property, @name, @itemprop)")
_DATE_NAMES = (
    " date dc.date dc.date.issued dcterms.date dcterms.issued citation_date citation_online_date"
    " sailthru.date parsely-pub-date "
)
_IN_MAIN_TEXT = "not(ancestor::aside | ancestor::nav | ancestor::li[a] | ancestor::blockquote)"
# Where pages state their own date, surest first. A date in running text is about something else.
_DATE_PLACES = (
    f"//meta[contains({_META_NAME}, 'publi') or contains({_META_NAME}, 'pubdate')]",
    "//script[@type='application/ld+json']",
    "//*[@itemprop='datePublished'] | //time[@pubdate]",
    f"//meta[contains('{_DATE_NAMES}', concat(' ', {_META_NAME}, ' '))]",
    f"//body//*[contains(@class, 'published') or contains(@class, 'byline')"
    f" or contains(@class, 'post-date') or contains(@class, 'entry-date')][{_IN_MAIN_TEXT}]",
    "(//h1)[1]/following::*[self::time or contains(@class, 'date')]"
    f"[not(contains(@class, 'update'))][{_IN_MAIN_TEXT}]"
    "[1][count(preceding::p[preceding::h1]) < 3]",
)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]*)')
_LONGEST_BYLINE = 150


def html_to_page(text: str) -> Page:
    tree = trafilatura.load_html(text if "<html" in text.lower() else f"<html><body>{text}")
    if tree is None:
        return page_of([])
    about = trafilatura.extract_metadata(tree, extensive=False)
    published = next(filter(None, _stated_dates(tree)), None)
    mark_exponents(tree)
    label_rows(tree)
    main = trafilatura.bare_extraction(tree, include_comments=False)
    lines = lines_of(main.body) if isinstance(main, Document) else []
    if len(lines) == 1:
        lines = _unflattened(lines[0], lines_of(tree))
    return page_of(lines, title=about.title, author=about.author, published=published)


def _unflattened(text: str, blocks: list[str]) -> list[str]:
    """trafilatura gives a very short page as one run of text. Find the page's blocks in it."""
    rest, found = text.replace(" ", ""), []
    for block in blocks:
        if rest.startswith(letters := block.replace(" ", "")):
            rest = rest.removeprefix(letters)
            found.append(block)
    return [text] if rest else found


def _stated_dates(tree: Element) -> Iterator[date | None]:
    for place in _DATE_PLACES:
        for element in cast(Any, tree.xpath(place)):
            yield stated_date(_date_text(element))


def _date_text(element: Element) -> str:
    if element.tag == "script":
        return " ".join(_LINKED_DATA_DATE.findall(element.text or "")[:1])
    if value := element.get("content") or element.get("datetime"):
        return value
    text = text_of(element)
    return text if len(text) <= _LONGEST_BYLINE else ""
