"""The proper names in a question or a quote, known by their capitals, as leads for a search.

A doubtful word counts here. In `checking.names` it does not, since there it would fail a statement.
"""

import calendar
import re
from collections.abc import Sequence

from briefwire.text.characters import UNSPACED
from briefwire.text.sentences import split_sentences
from briefwire.text.terms import terms, words

_WORD = r"(?:St\. |Mt\. |(?:[A-Z]\. ){2,3})?(?:[A-ZÀ-Þ]|[a-z]{1,3}[A-Z])"
_WORD += rf"(?:[^\W{UNSPACED}]|['’-])*(?:\.[A-Z])*"
# A lone I, V or X is more often a numeral that ends a sentence than a middle initial.
_JOINS = r"of |of the |de |van |von |[A-HJ-UWYZ]\. "
_NAME = re.compile(rf"(?<!\w)(?:[12]\d{{3}} )?{_WORD}(?: (?:{_JOINS})?{_WORD}){{0,5}}")
_AFTER_TITLE = re.compile(r" [-|·] | \(")
_OF_THE_CALENDAR = frozenset((*calendar.month_name, *calendar.day_name))


def title_terms(title: str, language: str) -> frozenset[str]:
    """What a page is called, without the site's name or a qualifier in brackets."""
    return frozenset(terms(_AFTER_TITLE.split(title, maxsplit=1)[0], language))


def proper_names(text: str, language: str) -> list[str]:
    """Each once, in order. A sentence's first word needs more than a capital to count."""
    names: dict[str, None] = {}
    for start, end in split_sentences(text):
        for match in _NAME.finditer(text[start:end]):
            parts = re.sub(r"['’]s?$", "", match[0]).split()
            shows = (
                len(parts) > 1
                or not parts[0].istitle()
                or text.startswith(":", start + match.end())
            )
            if match.start() == 0 and not (shows and terms(parts[0], language)):
                parts = parts[1:]
            name = " ".join(parts)
            if len(name) > 1 and terms(name, language) and _OF_THE_CALENDAR.isdisjoint(parts):
                names[name] = None
    return list(names)


def names_within(title: str, text: str, language: str) -> list[str]:
    """The text's names that a title has in one word, as "ACMELABS_2020.pdf" has "Acme Labs"."""
    joined = set(words(title))
    return [name for name in proper_names(text, language) if "".join(words(name)) in joined]


def mentions(text: str, names: Sequence[str]) -> list[str]:
    """Each mention, in order. "Acme Labs" is not a mention of "Acme" if both are names."""
    by_key = {name.casefold(): name for name in sorted(names, key=len, reverse=True)}
    pattern = rf"(?<![a-z0-9])(?:{'|'.join(map(re.escape, by_key))})(?![a-z0-9])"
    return [by_key[key] for key in re.findall(pattern, text.casefold())] if names else []
