"""Keeps parts of a page, each at its place, so that offsets into it still hold."""

from collections.abc import Iterable

from briefwire.schemas.pages import Page


def blanked(page: Page, kept: Iterable[tuple[int, int]]) -> Page:
    pieces, at = [], 0
    for start, end in sorted(kept):
        start = max(start, at)
        pieces += ["\n" * (start - at), page.text[start:end]]
        at = max(at, end)
    return Page(text="".join(pieces), published=page.published, private=page.private)
