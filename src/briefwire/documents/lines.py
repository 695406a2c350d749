"""The clean lines that every format's text ends up as."""

import re
import unicodedata

from briefwire.text.characters import (
    CONTROLS,
    HANGUL,
    NOT_CHARACTERS,
    REORDERING,
    UNSPACED,
    ZERO_WIDTH,
)

MAX_LABEL_CHARACTERS = 300

# The last range is that of the tags, in which text can be hidden.
_INVISIBLE = re.compile(
    f"[{CONTROLS}{REORDERING}{ZERO_WIDTH}{NOT_CHARACTERS}\U000e0000-\U000e007f]"
)
_PLACEHOLDER = re.compile(
    r"\(?untitled.*|(word )?document ?\d*|microsoft \w+ - .*|about:blank"
    r"|(powerpoint )?presentation ?\d*|slide \d+|\S*\d{5}\S*|[\W\d]+"
    r"|.*\.(docx?|dvi|html?|indd|odt|pdf|pptx?|qxd|rtf|tex|xlsx?)",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(r"\W*+(page\W*+)?\d*+(\W*(of|/)\W*+\d*+)?\W*", re.IGNORECASE)
_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Of a script that puts no spaces between words, or its punctuation. Korean does have spaces.
UNSPACED_CHARACTER = f"(?![{HANGUL}])[{UNSPACED}\u3001-\u303f\uff01-\uff20]"
_UNSPACED_BREAK = re.compile(f"\n(?<={UNSPACED_CHARACTER}\n)[ \t]*(?={UNSPACED_CHARACTER})")


def visible(text: str) -> str:
    text = _TERMINAL_CODE.sub("", text)
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def clean_line(text: str) -> str:
    if text.isascii() and text.isprintable():
        return " ".join(text.split()) if " " in text else text
    if "\n" in text:
        text = _UNSPACED_BREAK.sub("", text)
    return " ".join(visible(text).split())


def code_lines(code: str) -> list[str]:
    """Lines with their indentation, which is part of what code means."""
    lines = (line.expandtabs(4) for line in visible(code).splitlines())
    return [re.sub(r"\s", " ", line).rstrip() for line in lines]


def label(text: str | None) -> str:
    """A title or an author."""
    return clean_line(text or "")[:MAX_LABEL_CHARACTERS].rstrip()


def stated_title(title: str | None) -> str:
    """The title in a file's properties, unless a program put a placeholder or a serial there."""
    return "" if _PLACEHOLDER.fullmatch(title := label(title)) else title


def is_page_number(line: str) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line))
