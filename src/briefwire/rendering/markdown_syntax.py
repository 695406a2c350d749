"""Markdown in which text stays text, in CommonMark and in GitHub's dialect."""

import re
from collections.abc import Iterable, Sequence

from briefwire.rendering.text import one_line, printable

_ENTITY = r"&(?=#?\w+;)"
_SYNTAX = re.compile(
    rf"""
      [\\`*\[\]|~]
    | (?<![^\W_])_ | _(?![^\W_])    # inside a word, an underscore is harmless
    | {_ENTITY.replace("#", "[#]")}
    | :(?=//) | (?<=www)\.          # a bare address would become a link
    | \$(?!\d)                      # could close a formula
    | ^[-+=>#]                      # would start a block
    | \#$                           # would be dropped from a heading
    | !$                            # would make an image of the footnote that follows
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")
_LINK_SYNTAX = re.compile(rf"[()]|{_ENTITY}")


def escape(text: str) -> str:
    escaped = _SYNTAX.sub(r"\\\g<0>", one_line(text))
    # Older renderers do not honour a backslash before "<".
    return _LIST_NUMBER.sub(r"\1\\\2", escaped).replace("<", "&lt;")


def strong(text: str) -> str:
    return f"**{escaped}**" if (escaped := escape(text)) else ""


def link(text: str, address: str) -> str:
    """`address` comes from `links`; without one, the text stands alone."""
    if not address:
        return escape(text)
    destination = _LINK_SYNTAX.sub(r"\\\g<0>", address)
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
