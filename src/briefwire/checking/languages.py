"""Just enough about languages to know when a statement is a translation of its source."""

import re
import unicodedata

_COMMON_WORDS = {
    "en": "the and of to is was with that for are this it from by were has have you not",
    "de": "der die das und ist nicht mit von den ein eine für auf im wurde sich bei zu",
    "es": "el los las y del que por con una para es se más fue",
    "fr": "le les des et est une du que pour dans qui sur au été",
    "it": "il di che della per è con gli non una sono nel",
    "nl": "het een van en niet dat voor met zijn op werd",
    "pt": "os em que não uma com da dos para é foi ao",
}
_WORDS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_SAMPLE = 2000
_TOO_SHORT_TO_TELL = 25
_ACCENTS = re.compile("[\u0300-\u036f]")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_PLAIN = str.maketrans("‘’‐‑−⁄٫٬", "''---/.,")


def primary(language: str) -> str:
    return language.partition("-")[0]


def language_of(text: str) -> str:
    """The code of the text's language; empty for one that is not known here."""
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE].lower())
    scores = {
        language: sum(word in common for word in words) for language, common in _WORDS.items()
    }
    best = max(scores, key=scores.__getitem__)
    if scores[best] * 16 > len(words):
        return best
    # Tables, lists and code have few common words, and no accents if they are English.
    accented = sum(not word.isascii() for word in words)
    terse = len(words) < _TOO_SHORT_TO_TELL or best == "en"
    return "en" if terse and accented * 20 <= len(words) else ""


def normal(text: str) -> str:
    """The text with one spelling for each digit, space and dash."""
    if text.isascii():
        return text
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", _INVISIBLE.sub("", text))
    # A raised digit is a power or a footnote, and must not join the number before it.
    text = re.sub(r"(?<=\d)(?=[⁰¹²³⁴-⁹])", "^", text)
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)


def folded(text: str) -> str:
    """The text without case or accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
