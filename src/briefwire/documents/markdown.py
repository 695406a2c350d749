"""Markdown, read as it would be shown."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from briefwire.documents.builder import PageBuilder
from briefwire.documents.html.whole import add_html
from briefwire.documents.lines import visible
from briefwire.documents.symbols import TICKED, UNTICKED
from briefwire.schemas.page import Page
from briefwire.text.dates import stated_date

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?=[\w-]+ *[:=])(.*?)\n(?:\1|\.\.\.) *$", re.S | re.M
)
_FIELD = re.compile(r"^(\w+) *[:=] *[\"'\[]*([^\s|>].*)", re.M)
_FORMATTING = re.compile(
    r"<!--|</?(a|abbr|b|br|code|del|details|div|em|font|i|img|ins|kbd|li|mark|[ou]l|p|picture|small"
    r"|s|source|span|strike|strong|su[bp]|summary|u)[\s/>]",
    re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"^\[\^([\w-]+)\]:", re.MULTILINE)
_TASK = re.compile(r"(<li>(?:\n<p>)?)\[([ xX])\] ")


def markdown_to_page(text: str) -> Page:
    """The title is the front matter's, or that of a top-level heading that opens the text."""
    fields, body = _front_matter("\n".join(visible(text).splitlines()))
    add_html(page := PageBuilder(), _TASK.sub(_box, _renderer().render(_with_footnotes(body))))
    return page.build(
        title=fields.get("title") or page.opening_heading,
        author=fields.get("author"),
        published=stated_date(fields.get("date") or fields.get("published", "")),
    )


def _with_footnotes(text: str) -> str:
    """CommonMark has none, and would take a short one for the target of a link."""
    marks = set(_FOOTNOTE.findall(text))
    text = _FOOTNOTE.sub(r"\n\\[\1\\]", text)
    return re.sub(r"\[\^([\w-]+)\]", lambda m: rf"\[{m[1]}\]" if m[1] in marks else m[0], text)


def _box(task: re.Match[str]) -> str:
    return f"{task[1]}{UNTICKED if task[2] == ' ' else TICKED} "


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    fields = {name.lower(): value.rstrip("\"'] ") for name, value in _FIELD.findall(match[2])}
    return fields, text[match.end() :]


@cache
def _renderer() -> MarkdownIt:
    renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    renderer.add_render_rule("html_inline", _inline_html)
    return renderer


def _inline_html(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """In prose, `List<String>` and `<script>` are words, not tags."""
    tag = tokens[index].content
    return tag if _FORMATTING.match(tag) else escape(tag)
