"""Guesses the language of a topic or a page."""

import re
from collections.abc import Sequence

from briefwire.text.characters import HAN, HANGUL, KANA, THAI
from briefwire.text.stopwords import STOP_WORDS
from briefwire.text.terms import primary, words

_SAMPLE_CHARACTERS = 4000
_FEWEST_CHARACTERS = 20
_QUOTED = re.compile(r'["“„«「][^"“”»」]*["“”»」]')
_LATIN = ("en", "de", "fr", "es", "pt", "it", "nl", "sv", "pl", "tr", "id", "vi")
# Each script with its languages, the likeliest first, and how many Latin letters one sign is worth.
_SCRIPTS = (
    (re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]"), _LATIN, 1),
    (re.compile(f"[{HAN}{KANA}]"), ("zh", "ja"), 6),
    (re.compile(f"[{HANGUL}]"), ("ko",), 6),
    (re.compile("[\u0400-\u04ff]"), ("ru", "uk"), 2),
    (re.compile("[\u0600-\u06ff]"), ("ar", "fa"), 2),
    (re.compile("[\u0900-\u097f]"), ("hi",), 2),
    (re.compile("[\u0370-\u03ff]"), ("el",), 2),
    (re.compile("[\u0590-\u05ff]"), ("he",), 2),
    (re.compile("[\u0980-\u09ff]"), ("bn",), 2),
    (re.compile("[\u0b80-\u0bff]"), ("ta",), 2),
    (re.compile(f"[{THAI}]"), ("th",), 2),
)
_PART_OF_A_NAME = re.compile(r"\b(?:[A-Z]{2,}\b|(?:Los|Las|El|La|Le|De|Des|Van)(?= [A-Z]))")
_OWN_LETTERS = {
    "ja": re.compile(f"[{KANA}]"),
    "vi": re.compile("[ăđơư\u1ea0-\u1ef9]|[àáâêìíòóôùú](?:ng|nh|ch|m|t|c)$"),
    "de": re.compile("[äöü]|...(?:ung|ungen|heit|keit|schaft|lich|isch|bau|werk)$"),
    "es": re.compile("ñ"),
    "pt": re.compile("[ãõ]"),
    "sv": re.compile("å"),
    "pl": re.compile("[ąęłśż]"),
    "tr": re.compile("[ğış]"),
    "uk": re.compile("[єіїґ]"),
    "fa": re.compile("[پچژگکی]"),
}


def guess_language(text: str) -> str:
    """A two-letter code, from the script and then from the function words; "en" when unsure."""
    languages, signs = _evidence(text)
    best = max(languages, key=signs.__getitem__)
    # One sign is too few among Latin letters: "Zürich" and "de facto" occur in English.
    return "en" if languages is _LATIN and signs[best] < 2 else best


def is_in_another_language(sentence: str, language: str) -> bool:
    """Only where that is plain. Names and quotations may be in any language."""
    sentence, language = _QUOTED.sub("", sentence), primary(language)
    own = next((script for script in _SCRIPTS if language in script[1]), None)
    if own is None or len(sentence) < _FEWEST_CHARACTERS:
        return False
    languages, signs = _evidence(sentence)
    if language not in languages:
        return not own[0].search(sentence) and max(signs.values()) >= 2
    if language not in STOP_WORDS:
        return False
    # English is what a model falls back into, so a whole sentence needs fewer signs of it.
    is_english = sentence.endswith(".") and signs.get("en") and not signs[language]
    return bool(is_english) or max(signs.values()) >= 3 + 2 * signs[language]


def _evidence(text: str) -> tuple[Sequence[str], dict[str, int]]:
    """The languages of its script, and how many signs of each it has."""
    sample = text[:_SAMPLE_CHARACTERS]
    _, languages, _ = max(_SCRIPTS, key=lambda script: len(script[0].findall(sample)) * script[2])
    found = words(_PART_OF_A_NAME.sub("", sample))
    signs = {language: _signs(found, language) for language in languages}
    if "es" in signs:
        signs["es"] += 2 * ("¿" in sample)
    return languages, signs


def _signs(found: list[str], language: str) -> int:
    stop_words, letters = STOP_WORDS.get(language, frozenset()), _OWN_LETTERS.get(language)
    return sum(word in stop_words or bool(letters and letters.search(word)) for word in found)
