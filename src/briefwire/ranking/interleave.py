"""Orders things so that a cut at any point takes evenly from each kind."""

from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import TypeVar

Item = TypeVar("Item")


def interleaved(groups: Iterable[Iterable[Item]]) -> list[Item]:
    """The first of every group, then the second of every group, and so on."""
    return [item for item in chain(*zip_longest(*groups)) if item is not None]
