"""Markdown in which text stays text, in CommonMark and in GitHub's dialect."""

import re
from collections.abc import Iterable, Sequence

from briefwire.text.characters import one_line, printable

_SYNTAX = re.compile(
    r"""
    (?=[^\w ]|_) (?:                  # for speed: most characters need no second look
        [\\`*\[\]|~]
      | (?<![^\W_])_ | _(?![^\W_])    # inside a word, an underscore is harmless
      | &(?=\#?\w+;)                  # an entity
      | :(?=//) | (?<=[wW]{3})\.      # a bare address would become a link
      | \$(?!\d)                      # could close a formula
      | ^[-+=>#]                      # would start a block
      | \#$                           # would be dropped from a heading
      | !$                            # would make an image of the footnote that follows
    )
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"\d+(?=[.)](?: |$))")
_LINK_SYNTAX = re.compile(r"[()]|&(?=#?\w+;)")


def _backslashed(match: re.Match[str]) -> str:
    return "\\" + match[0]


def escape(text: str) -> str:
    escaped = _SYNTAX.sub(_backslashed, one_line(text))
    if number := _LIST_NUMBER.match(escaped):
        escaped = f"{number[0]}\\{escaped[number.end() :]}"
    # Older renderers do not honour a backslash before "<".
    return escaped.replace("<", "&lt;")


def strong(text: str) -> str:
    return f"**{escaped}**" if (escaped := escape(text)) else ""


def link(text: str, address: str) -> str:
    """`address` comes from `links`; without one, the text stands alone."""
    if not address:
        return escape(text)
    destination = _LINK_SYNTAX.sub(_backslashed, address)
    return f"[{escape(text)}]({destination})"


def code(text: str) -> str:
    text = printable(text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def quoted(paragraphs: Iterable[str]) -> str:
    lines = "\n\n".join(filter(None, paragraphs)).split("\n")
    return "\n".join(f"> {line}".rstrip() for line in lines)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def dotted(parts: Iterable[str]) -> str:
    return " · ".join(filter(None, parts))
