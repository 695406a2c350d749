"""Rendered briefings, parsed back the way a reader's software would."""

import lxml.html
from markdown_it import MarkdownIt

from briefwire.export.html import render_html
from briefwire.export.markdown import render_markdown

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def from_html(briefing):
    page = lxml.html.fromstring(render_html(briefing))
    for unseen in page.xpath("//script | //style"):
        unseen.drop_tree()
    return page


def from_markdown(briefing):
    return parsed(render_markdown(briefing))


def parsed(markdown):
    return lxml.html.fragment_fromstring(MARKDOWN.render(markdown), create_parent="div")


def words(element):
    return " ".join(element.text_content().split())


def links(page):
    return [href for href in page.xpath("//a/@href") if not href.startswith("#")]
