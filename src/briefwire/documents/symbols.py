"""Fonts that draw another character than the one that is stored: "m" in Symbol is μ."""

import re
from functools import cache

TICK, CROSS, TICKED, UNTICKED = "✓", "✗", "☒", "☐"
UNKNOWN = "\ufffd"
"""Stands for a symbol that is not known, so that the figures round it do not run together."""

_PRIVATE = 0xF000
"""Word and PDF writers add this to the code of a symbol."""
_PRIVATE_SYMBOL = re.compile("[\uf020-\uf0ff]")


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


_SYMBOL = (
    _from(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_")
    | _from(0x60, "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
    | _from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…")
    | _from(0xC4, "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑")
    | _from(0xF1, "⟩∫")
)
_WINGDINGS_MARKS = _from(0xFB, f"{CROSS}{TICK}{TICKED}☑")
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _WINGDINGS_MARKS
    | dict.fromkeys(b"opqr\xa8", UNTICKED)
    | dict.fromkeys(b"lnsuvw\x9f\xa1\xa7\xd8", "•")
    | _from(0x4A, "☺😐☹")
    | _from(0xDF, "←→↑↓")
    | _from(0xE7, "←→↑↓")
    | {0x78: TICKED, 0xAB: "★"},
    "wingdings2": _from(0x4F, f"{CROSS}{TICK}{TICKED}☑{TICKED}{TICKED}")
    | {0x2A: UNTICKED, 0xA3: UNTICKED, 0x97: "•"},
    "wingdings3": _from(0x70, "▲▼") | _from(0x66, "←→↑↓"),
    "webdings": {0x61: TICK, 0x72: CROSS, 0x63: UNTICKED, 0x3D: "•"},
    "zapfdingbats": _from(0x33, TICK * 2 + CROSS * 4)
    | dict.fromkeys(b"opqr", UNTICKED)
    | dict.fromkeys(b"lnu", "•"),
}
_FONT_NAME = re.compile(
    r"(?:[a-z]{6}\+)?(symbol|wingdings[23]?|webdings|zapfdingbats)(?:mt|regular|itc)?"
)


@cache
def symbol_font(name: str) -> str:
    """The font's family if it is one of symbols; else empty."""
    known = _FONT_NAME.fullmatch(re.sub(r"[-\s'\"]|,.*", "", name.lower()))
    return known[1] if known else ""


def as_drawn(text: str, font: str) -> str:
    """What `text` shows when it is set in `font`."""
    if not (family := symbol_font(font)):
        return text

    def drawn(character: str) -> str:
        code = ord(character) - (_PRIVATE if _PRIVATE_SYMBOL.match(character) else 0)
        is_kept = code > 0xFF or code <= 0x20 or chr(code).isspace()
        return chr(code) if is_kept else _FONTS[family].get(code, UNKNOWN)

    return "".join(map(drawn, text))


def without_private_symbols(text: str, font: str = "") -> str:
    """Where the font is not known, Symbol is likeliest, but for ticks and boxes."""
    table = _FONTS.get(symbol_font(font)) or _SYMBOL | _WINGDINGS_MARKS | {
        0xA7: "•",
        0xA8: UNTICKED,
    }
    return _PRIVATE_SYMBOL.sub(lambda found: table.get(ord(found[0]) - _PRIVATE, UNKNOWN), text)
