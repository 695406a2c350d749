"""Plain text."""

import re

from briefwire.documents.lines import code_lines, page_of, visible
from briefwire.documents.wrapping import Wrapping
from briefwire.schemas.page import Page

_FENCE = re.compile(r"\n *```.*")
_RULE = re.compile(r"[-=_*~]{3,}")


def text_to_page(text: str) -> Page:
    parts = _FENCE.split(f"\n{visible(text)}")  # Prose and code, in turn.
    prose = [[line.rstrip() for line in part.splitlines()] for part in parts[::2]]
    wrapping = Wrapping([line for part in prose for line in part])
    lines: list[str] = []
    for index, part in enumerate(parts):
        if index % 2:
            lines += code_lines(part)
        else:
            blocks = (" ".join(block.split()) for block in wrapping.rejoin(prose[index // 2]))
            lines += (block for block in blocks if not _RULE.fullmatch(block))
    return page_of(lines)
