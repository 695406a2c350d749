"""Small things that lxml leaves to its callers."""

from lxml import etree
from lxml.etree import _Element as Element


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """In whichever namespace."""
    found = element.items() if element is not None else ()
    return next((str(value) for key, value in found if str(key).rpartition("}")[2] == name), "")


def sibling_name(element: Element, name: str) -> str:
    """`name` in the element's namespace."""
    return f"{{{etree.QName(element).namespace}}}{name}"


def relation_id(element: Element) -> str:
    return next((str(value) for key, value in element.items() if str(key).endswith("}id")), "")


def remove(element: Element) -> None:
    """Keeps the text that follows it."""
    if (parent := element.getparent()) is not None:
        if (previous := element.getprevious()) is not None:
            previous.tail = (previous.tail or "") + (element.tail or "")
        else:
            parent.text = (parent.text or "") + (element.tail or "")
        parent.remove(element)


def become(element: Element, tag: str, text: str) -> None:
    """Plain text takes the place of all that the element was."""
    tail = element.tail
    element.clear()
    element.tag, element.text, element.tail = tag, text, tail
