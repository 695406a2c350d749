"""Text that has to stand in a source letter for letter: links, markup, code and quotations."""

import re

from briefwire.checking.spelling import folded

_LINK = re.compile(
    r"(?:\b[a-z][a-z0-9+.-]{0,20}://|(?<![\w:/])//(?=\w)|\bwww\.|\]\("
    r"|\b(?:javascript|data|mailto|doi|tel):(?=\S))[^\s<>\"`”]*",
    re.IGNORECASE,
)
# A bare domain, an address or a file's name. Lower-case "e.g" and "U.S" are too short to be one.
_DOTTED = re.compile(
    r"(?<![\w@.-])[\w@-]+(?:\.[\w@-]+)*\.[a-z]{2,}\b(?:\.\w+)*(?:/[^\s<>\"`”]*)?", re.I | re.A
)
_DOI = re.compile(r"(?<![\w./:])10\.\d{4,9}/[^\s<>\"`”]+")
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?: [^<>]{0,200})?/?>", re.IGNORECASE)
_CODE = re.compile(r"`([^`]+)`")
_QUOTATION = re.compile(r'["“„«]([^"“”„«»]+)["”“»]')
_SHORTEST_QUOTATION = 4
_CLOSERS = ".,;:!?)]'/"


def links_in(text: str) -> list[str]:
    return [link.rstrip(_CLOSERS) or link for link in _LINK.findall(text)]


def literals_in(text: str) -> list[str]:
    dotted = [name.rstrip(_CLOSERS) for name in _DOTTED.findall(_LINK.sub(" ", text))]
    return [*links_in(text), *dotted, *_TAG.findall(text), *_CODE.findall(text)]


def dois_in(text: str) -> list[str]:
    return [doi.rstrip(_CLOSERS) for doi in _DOI.findall(text)]


def holds(text: str, literal: str) -> bool:
    """Whether the literal is in the text, and not only as a piece of a longer name."""
    body = r"\s+".join(map(re.escape, literal.split()))
    start = r"(?<![a-z0-9-])" if literal[:1].isalnum() else ""
    end = r"(?![a-z0-9]|\.[a-z0-9])" if literal[-1:].isalnum() else ""
    return re.search(start + body + end, text, re.IGNORECASE) is not None


def quotations_in(text: str) -> list[str]:
    """What stands in quotation marks, leaving out the few words of a term or a title."""
    parts = (p for found in _QUOTATION.findall(text) for p in re.split(r"\.\.\.|\[[^]]*]", found))
    return [p.strip() for p in parts if sum(map(str.islower, p.split())) >= _SHORTEST_QUOTATION]


def letters(text: str) -> str:
    """The text without case, spacing or punctuation, to compare wording."""
    return re.sub(r"[\W_]+", "", folded(text))
