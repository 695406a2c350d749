"""The fixed words of a briefing, in the reader's language where the catalogues have it."""

import re
import tomllib
from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files

from babel.dates import format_date

from briefwire.text.terms import primary

_RIGHT_TO_LEFT_LANGUAGES = {"ar", "ckb", "dv", "fa", "he", "iw", "ps", "sd", "ug", "ur", "yi"}
_RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "hebr", "nkoo", "syrc", "thaa"}
_PLACES = {
    "place_page": r"p\. (\w+)",
    "place_slide": r"slide (\d+)",
    "place_notes": r"slide (\d+), notes",
}
_CAUSE = re.compile(r": |, because ")


@cache
def catalogue(name: str = "labels") -> dict[str, dict[str, str]]:
    """By label, or by a note's English text, then by language."""
    return tomllib.loads(files("briefwire.export").joinpath(f"{name}.toml").read_text("utf-8"))


def direction(language: str) -> str:
    script = language.lower().partition("-")[2].partition("-")[0]
    if len(script) == 4 and script.isalpha():
        return "rtl" if script in _RIGHT_TO_LEFT_SCRIPTS else "ltr"
    return "rtl" if primary(language) in _RIGHT_TO_LEFT_LANGUAGES else "ltr"


@dataclass(frozen=True)
class Labels:
    language: str

    @classmethod
    def nearest(cls, language: str) -> "Labels":
        return cls(primary(language) if primary(language) in catalogue()["thousands"] else "en")

    def __call__(self, name: str, /, **values: object) -> str:
        return self._filled(catalogue()[name][self.language], values)

    def note(self, text: str, /, **values: object) -> str:
        """One of the product's own reasons. A cause in a provider's words stays as it came."""
        notes = catalogue("notes")
        if values:
            return self._filled(notes[text].get(self.language, text), values)
        if self.language == "en" or text in notes:
            return notes.get(text, {}).get(self.language, text)
        what, *cause = _CAUSE.split(text, maxsplit=1)
        return f"{self.note(what)}: {cause[0]}" if cause and what in notes else text

    def _filled(self, template: str, values: dict[str, object]) -> str:
        forms = template.split("|")
        if not values:
            return forms[-1]
        form = forms[0] if values.get("n") == 1 else forms[-1]
        return form.format_map(
            {key: self.number(v) if isinstance(v, int) else v for key, v in values.items()}
        )

    def number(self, value: int) -> str:
        return f"{value:,}".replace(",", self("thousands"))

    def place(self, locator: str) -> str:
        """Documents name their pages and slides in English."""
        for name, form in _PLACES.items():
            if found := re.fullmatch(form, locator):
                return self(name, n=found[1])
        return locator

    def tier(self, name: str) -> str:
        return self(f"tier_{name}") if f"tier_{name}" in catalogue() else name

    def date(self, day: date) -> str:
        # English as it is written outside the United States, with the day first.
        return format_date(day, locale="en_001" if self.language == "en" else self.language)
