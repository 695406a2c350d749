"""HTML that is all content, as in a book, a message or rendered Markdown."""

from collections.abc import Iterable

from briefwire.documents.builder import PageBuilder
from briefwire.documents.html.appearance import show
from briefwire.documents.html.blocks import add_blocks, blocks_of, parse_html


def add_html(page: PageBuilder, html: str, style_sheets: Iterable[str] = ()) -> None:
    show(root := parse_html(html), page, style_sheets)
    add_blocks(page, blocks_of(root))
