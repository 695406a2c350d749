"""The briefing's evidence, the sources that it is cut from, and the others that were consulted."""

import hashlib
from bisect import bisect_right
from typing import Any

from briefwire.schemas.briefing import Consulted, Evidence, Source
from briefwire.services.reporter.dossier import Exhibit, ReadPage, Selected, UnreadPage
from briefwire.steps.credibility import rate


def evidence_of(exhibit: Exhibit) -> Evidence:
    finding, marks = exhibit.finding, exhibit.source.page.marks
    passed = bisect_right(marks, finding.start, key=lambda mark: mark.start)
    return Evidence(
        id=exhibit.id,
        source=exhibit.source.id,
        start=finding.start,
        end=finding.end,
        quote=exhibit.quote,
        question=finding.question,
        locator=marks[passed - 1].label if passed else "",
    )


def source_of(read: ReadPage, copy_of: str | None) -> Source:
    text = read.page.text
    return Source(
        **_of_page(read, copy_of),
        text=text,
        sha256=hashlib.sha256(text.encode(errors="replace")).hexdigest(),
        marks=read.page.marks,
        key=read.hit.key,
    )


def uncited(read: ReadPage, copy_of: str | None) -> Consulted:
    return Consulted(**_of_page(read, copy_of))


def unread(page: UnreadPage) -> Consulted:
    return Consulted(**_of_hit(page), problem=page.problem)


def _of_hit(selected: Selected) -> dict[str, Any]:
    hit = selected.hit
    return {
        "id": selected.id,
        "url": hit.url,
        "title": hit.title or hit.url,
        "via": selected.via,
        "author": hit.author,
        "published": hit.published,
        "credibility": rate(hit.url),
        "engagement": hit.engagement,
    }


def _of_page(read: ReadPage, copy_of: str | None) -> dict[str, Any]:
    return _of_hit(read) | {
        "title": read.title,
        "author": read.page.author or read.hit.author,
        "published": read.published,
        "copy_of": copy_of,
    }
