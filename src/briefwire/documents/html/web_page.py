"""A web page: its main text, and what it says of itself."""

import trafilatura

from briefwire.documents.builder import PageBuilder
from briefwire.documents.html.blocks import add_blocks
from briefwire.documents.html.dates import published
from briefwire.documents.html.main_text import main_blocks
from briefwire.schemas.page import Page


def html_to_page(text: str) -> Page:
    page = PageBuilder()
    tree = trafilatura.load_html(text if "<html" in text.lower() else f"<html><body>{text}")
    if tree is None:
        return page.build()
    about, date = trafilatura.extract_metadata(tree, extensive=False), published(tree)
    add_blocks(page, main_blocks(tree, page))
    return page.build(title=about.title, author=about.author, published=date)
