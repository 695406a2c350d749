"""The cards of a pricing page, on which a price means nothing without its plan's name."""

import re
from collections import defaultdict
from collections.abc import Sequence

from lxml.etree import _Element as Element

from briefwire.documents.html.blocks import Block
from briefwire.documents.tables.cells import CURRENCY
from briefwire.schemas.page import CELL_SEPARATOR

PRICE = re.compile(rf"{CURRENCY} ?\d|\d ?{CURRENCY}")
_PERIOD = re.compile(
    r"(?:/ ?|\b(?:per|an?|each) )(?:mo|month|yr|year|user|seat|week)|monthly", re.I
)
_PART_OF_PRICE = re.compile(rf"{CURRENCY}|[\d.,]+|{CURRENCY} ?[\d.,]+|(?:/|per |a ).{{1,30}}")
_LONGEST_PRICE = 60
_LONGEST_NAME = 40
_MOST_BLOCKS = 60
_MOST_STEPS_UP = 6


def with_plans_named(blocks: list[Block]) -> tuple[list[Block], set[Block]]:
    """The blocks, with each plan's name before its price; and those that are on a plan's card."""
    blocks = _with_prices_whole(blocks)
    prices = [
        b for b in blocks if len(b.text) <= _LONGEST_PRICE and not b.rows and PRICE.search(b.text)
    ]
    if len(prices) < 2:
        return blocks, set()
    within: defaultdict[Element, list[Block]] = defaultdict(list)
    for block in blocks:
        for element in _upwards(block.element):
            within[element].append(block)
    position = {block: at for at, block in enumerate(blocks)}
    cards = {price: _card(price, within) or _section(blocks, position[price]) for price in prices}
    plans = {price: card for price, card in cards.items() if _is_plan(price, card)}
    if len({card[0] for card in plans.values()}) < 2:
        return blocks, set()
    for price, card in plans.items():
        if (name := _name(card)) and name.text not in price.text:
            price.kind, price.text = "paragraph", f"{name.text}{CELL_SEPARATOR}{price.text}"
    return blocks, {block for card in plans.values() for block in card}


def _with_prices_whole(blocks: Sequence[Block]) -> list[Block]:
    """Such as "$", "49" and "/month", each in a box of its own."""
    joined: list[Block] = []
    for block in blocks:
        if joined and _continues_price(joined[-1], block):
            joined[-1].text += block.text if block.text[0] in "/.0123456789" else f" {block.text}"
        else:
            joined.append(block)
    return joined


def _continues_price(price: Block, block: Block) -> bool:
    if len(price.text) > 12 or block.kind == "item" or not _PART_OF_PRICE.fullmatch(block.text):
        return False
    if block.text[0].isdigit():
        return bool(re.fullmatch(CURRENCY, price.text))
    return bool(PRICE.search(price.text) and _PERIOD.match(block.text))


def _upwards(element: Element) -> list[Element]:
    return [element, *element.iterancestors()][: _MOST_STEPS_UP + 2]


def _card(price: Block, within: dict[Element, list[Block]]) -> list[Block]:
    """The element round a price that has siblings like itself, with prices of their own."""
    for element in _upwards(price.element)[1:]:
        blocks = within[element]
        if len(blocks) > _MOST_BLOCKS:
            break
        beside = (element.getprevious(), element.getnext())
        others = [within.get(e, []) for e in beside if e is not None and e.tag == element.tag]
        has_rival = any(_name(o) and any(PRICE.search(b.text) for b in o) for o in others)
        if has_rival and _name(blocks):
            return blocks
    return []


def _section(blocks: Sequence[Block], at: int) -> list[Block]:
    """Where plans have no cards, from the heading just above a price to the next one."""
    above = range(at - 1, max(at - 4, -1), -1)
    if (first := next((n for n in above if blocks[n].kind == "heading"), None)) is None:
        return []
    below = range(at + 1, min(at + _MOST_BLOCKS, len(blocks)))
    return list(blocks[first : next((n for n in below if blocks[n].kind == "heading"), at + 1)])


def _name(card: Sequence[Block]) -> Block | None:
    names = [b for b in card if len(b.text) <= _LONGEST_NAME and not PRICE.search(b.text)]
    if heading := next((block for block in names if block.kind == "heading"), None):
        return heading
    titled = (b for b in names if re.search("name|title", b.element.get("class", "")))
    return next(titled, None)


def _is_plan(price: Block, card: Sequence[Block]) -> bool:
    """Unlike the tiles of a shop, which lead to other pages."""
    name = _name(card)
    if not name or name.linked:
        return False
    return bool(_PERIOD.search(price.text)) or sum(block.kind == "item" for block in card) > 1
