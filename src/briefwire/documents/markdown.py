"""Markdown, read as it would be shown."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from briefwire.documents.html_tables import label_rows
from briefwire.documents.lines import page_of, visible
from briefwire.documents.markup import lines_of, mark_exponents, parse_html, text_of
from briefwire.schemas.page import Page
from briefwire.text.dates import stated_date

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)\n(?:\1|\.\.\.) *$", re.S | re.M
)
_FIELD = re.compile(r"^(\w+) *[:=] *[\"'\[]*([^\s|>].*)", re.M)
_FORMATTING = re.compile(
    r"<!--|</?(a|abbr|b|br|code|details|div|em|font|i|img|kbd|li|mark|[ou]l|p|picture|small"
    r"|source|span|strong|su[bp]|summary|u)[\s/>]",
    re.IGNORECASE,
)


def markdown_to_page(text: str) -> Page:
    """The title is the front matter's, or that of a top-level heading that opens the text."""
    fields, body = _front_matter("\n".join(visible(text).splitlines()))
    root = parse_html(f"<body>{_renderer().render(body)}")
    mark_exponents(root)
    label_rows(root)
    lines = lines_of(root)
    heading = next((text for h1 in root.iter("h1") if (text := text_of(h1)) in lines[:1]), "")
    return page_of(
        lines,
        title=fields.get("title") or heading,
        author=fields.get("author"),
        published=stated_date(fields.get("date") or fields.get("published", "")),
    )


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    fields = {name.lower(): value.rstrip("\"'] ") for name, value in _FIELD.findall(match[2])}
    return fields, text[match.end() :]


@cache
def _renderer() -> MarkdownIt:
    # Strikethrough stays off: without its marks, "~~$10~~ $8" would quote a withdrawn price.
    renderer = MarkdownIt("commonmark").enable("table")
    renderer.add_render_rule("html_inline", _inline_html)
    return renderer


def _inline_html(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """In prose, `List<String>` and `<script>` are words, not tags."""
    tag = tokens[index].content
    return tag if _FORMATTING.match(tag) else escape(tag)
