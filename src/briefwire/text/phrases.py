"""Counts and sizes, for messages that are always in English."""

import math


def counted(number: int, noun: str) -> str:
    """Such as "1 page" or "1,200 pages", for messages that are always in English."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_units(size: int) -> str:
    """A size in bytes, as "12 KB" or "3.5 MB"."""
    return f"{size / 2**20:,.1f} MB" if size >= 2**20 else f"{math.ceil(size / 1024)} KB"


def column_letters(index: int) -> str:
    """As spreadsheets name their columns, from 0: A to Z, then AA, AB and so on."""
    rest, last = divmod(index, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
