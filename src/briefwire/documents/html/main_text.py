"""Which of a page's blocks are its content, and not menus, adverts or readers' comments.

trafilatura judges prose well, but it flattens what it keeps, and drops tables and lists that are
full of links. So it only chooses, and the blocks themselves come from the page.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import trafilatura
from lxml.etree import _Element as Element
from trafilatura.settings import Document

from briefwire.documents.html.blocks import Block, blocks_of
from briefwire.documents.html.plans import PRICE, with_plans_named
from briefwire.text.characters import UNSPACED

_WORD = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_NOTE_MARK = re.compile(r"\[\w{1,3}\]|\^")
_SHINGLE = 3
_LONG_WORDS = 8
_FOUND = 0.6
_OF_THE_TEXT = 0.85
_SHORT_PAGE = 1500
_AROUND = ("nav", "footer", "aside", "button")
_AROUND_NAME = re.compile(r"navigation|navbox|sidebar|comment|related|footer|menu|cookie|calendar")
_AS_HTML = {"head": "h2", "item": "li", "list": "ul", "row": "p", "cell": "span", "lb": "br"}


def main_blocks(root: Element) -> list[Block]:
    blocks, on_cards = with_plans_named(blocks_of(root))
    extracted = _extracted(root)
    kept = _chosen(blocks, extracted)
    if _size(kept) < _size(extracted) / 2:
        return extracted  # It found the text in the page's data, which a script would show.
    if _size(kept) < _SHORT_PAGE:
        kept |= _content_of_short_page(blocks)
    kept |= {block for block in on_cards if not _is_around(block, None)}
    kept |= set(_passed_over(blocks, kept))
    return [block for block in blocks if block in kept and not _is_navigation(block)]


def _extracted(root: Element) -> list[Block]:
    main = trafilatura.bare_extraction(root, include_comments=False)
    if not isinstance(main, Document):
        return []
    for element in main.body.iter("*"):
        element.tail = f" {element.tail or ''}" if element.tag == "cell" else element.tail
        element.tag = _AS_HTML.get(element.tag, "p" if element.tag == "quote" else element.tag)
    return blocks_of(main.body)


def _chosen(blocks: Sequence[Block], extracted: Sequence[Block]) -> set[Block]:
    """A short line may stand in a menu too, so it is taken where it is nearest to the prose."""
    lines = [_words(block.text) for block in extracted]
    shingles = Counter(_shingles([word for line in lines for word in line]))
    left = Counter(map("".join, lines))
    words = {block: _words(block.text) for block in blocks}
    kept = set()
    for block in sorted(blocks, key=lambda block: (_is_around(block, None), -len(block.text))):
        if len(words[block]) >= _LONG_WORDS:
            own = list(_shingles(words[block]))
            if sum(shingles[shingle] > 0 for shingle in own) >= _FOUND * len(own):
                shingles.subtract(own)
                kept.add(block)
    distances = _distances([block in kept for block in blocks])
    for at in sorted(range(len(blocks)), key=distances.__getitem__):
        own_words, block = words[blocks[at]], blocks[at]
        if len(own_words) < _LONG_WORDS:
            around = [w for near in blocks[max(at - 1, 0) : at + 2] for w in words[near][:200]]
            start = min(len(words[blocks[at - 1]]), 200) if at else 0
            spanning = list(_shingles(around[max(start - 1, 0) : start + len(own_words) + 1]))
            is_in_line = spanning and sum(shingles[s] > 0 for s in spanning) >= _FOUND * len(
                spanning
            )
            if own_words and (left["".join(own_words)] > 0 or is_in_line):
                left["".join(own_words)] -= 1
                shingles.subtract(_shingles(own_words))
                kept.add(block)
    return kept


def _distances(is_prose: Sequence[bool]) -> list[int]:
    distances = [0 if one else len(is_prose) for one in is_prose]
    for at in range(1, len(distances)):
        distances[at] = min(distances[at], distances[at - 1] + 1)
    for at in reversed(range(len(distances) - 1)):
        distances[at] = min(distances[at], distances[at + 1] + 1)
    return distances


def _content_of_short_page(blocks: Sequence[Block]) -> set[Block]:
    """With little prose to go by, trafilatura keeps only the paragraphs."""
    within = [block for block in blocks if not _is_around(block, None)]
    content = {block for block in within if not _is_linked(block)}
    is_plain = _size(within) < _SHORT_PAGE and len(content) >= _OF_THE_TEXT * len(within)
    return content if is_plain else set()


def _passed_over(blocks: Sequence[Block], kept: set[Block]) -> Iterator[Block]:
    """Tables and lists within the content, and the headings of what is kept."""
    container = _container(kept)
    inside = set(container.iter()) if container is not None else set()
    following: Block | None = None
    for block in reversed(blocks):
        is_kept = block in kept
        if not is_kept and block.element in inside and not _is_around(block, container):
            is_kept = _belongs(block, following)
            if is_kept:
                yield block
        following = block if is_kept else None


def _belongs(block: Block, kept_after: Block | None) -> bool:
    if block.rows:
        is_headed = sum(cell.bold for row in block.rows for cell in row.cells) > 1
        return len(block.rows) > 1 and (is_headed or not _is_linked(block))
    if block.kind == "item":
        return not block.linked and bool(PRICE.search(block.text))
    if not kept_after or _is_linked(block):
        return False
    if block.kind == "caption":
        return bool(kept_after.rows)
    return block.kind == "heading" and block.level > 1 and kept_after.kind != "heading"


def _container(kept: set[Block]) -> Element | None:
    """The innermost element that holds nearly all of the content, or the article that it is in."""
    sizes: Counter[Element] = Counter()
    for block in kept:
        for element in block.element.iterancestors():
            sizes[element] += len(block.text)
    enough = _OF_THE_TEXT * _size(kept)
    holders = [element for element, size in sizes.items() if size >= enough]
    holders.sort(key=lambda element: -sum(1 for _ in element.iterancestors()))
    return next((e for e in holders[:3] if e.tag in ("article", "main")), next(iter(holders), None))


def _is_navigation(block: Block) -> bool:
    """Such as the boxes of links round a Wikipedia article."""
    tables = block.element.iterancestors("table")
    return block.element.tag == "button" or any(
        table.get("role") == "navigation"
        or {"navbox", "sidebar"} & set(table.get("class", "").split())
        for table in (*tables, *([block.element] if block.rows else ()))
    )


def _is_linked(block: Block) -> bool:
    return block.linked > len(block.text) / 2


def _is_around(block: Block, container: Element | None) -> bool:
    """Names count only within the content: a whole page may be "with-sidebar"."""
    for element in (block.element, *block.element.iterancestors()):
        if element is container:
            break
        names = f"{element.get('class', '')} {element.get('id', '')} {element.get('role', '')}"
        if element.tag in _AROUND or (container is not None and _AROUND_NAME.search(names.lower())):
            return True
    return False


def _words(text: str) -> list[str]:
    return _WORD.findall(_NOTE_MARK.sub("", text).lower())


def _shingles(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[at:] for at in range(_SHINGLE)), strict=False)


def _size(blocks: Sequence[Block] | set[Block]) -> int:
    return sum(len(block.text) for block in blocks)
