"""The date that a page states as its own."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any, cast

from lxml.etree import _Element as Element

from briefwire.documents.html.blocks import text_of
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


def published(tree: Element) -> date | None:
    return next(filter(None, _stated_dates(tree)), None)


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
