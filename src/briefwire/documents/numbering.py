"""The numbers of list items, which a program counts and the text then refers to."""

from briefwire.text.phrases import column_letters

_ROMAN = (
    *((1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L")),
    *((40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")),
)


def item_number(number: int, style: str) -> str:
    """`style` is how the first item is numbered: "1", "a", "A", "i" or "I"."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return f"{number}."
    written = column_letters(number - 1) if style in "aA" else _roman(number)
    return f"{written.lower() if style.islower() else written}."


def _roman(number: int) -> str:
    written = ""
    for value, letters in _ROMAN:
        count, number = divmod(number, value)
        written += letters * count
    return written
