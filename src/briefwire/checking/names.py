"""Finding the names in a statement, and looking for them in a source."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from briefwire.checking.spelling import folded
from briefwire.text.stopwords import STOP_WORDS, word_set

_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W_\u2e80-\uffff]+")
_CAPITALISED = re.compile(r"[A-Z][a-zß-ÿ]{3,}")
_ACRONYM = re.compile(r"[A-Z]{2,}s?|[A-Z][a-z][A-Z]|[A-Z]{2,}[a-z][A-Z]|[A-Z][a-z]{1,2}Ex")
_JOINERS = frozenset({"of", "for", "and", "the", "de", "on"})
_NOUNS_HAVE_CAPITALS = frozenset({"de", "lb"})
_NO_NAME = word_set(
    "mr mrs ms dr prof st jr sr inc ltd corp co usd eur gbp"
    " monday tuesday wednesday thursday friday saturday sunday"
)
_OPENS_A_CLAUSE = re.compile(r"(?:\A|(?<!\b[A-Z])\.\s|[!?:;。]\s|[\"“„«(\[]|(?<!\w)')[\W_]*\Z")
# The first word has a capital anyway. It is a name if it acts like one and looks like no noun.
_ACTS = re.compile(
    r"'s\b| (?:et al|said|says|told|wrote|announced|acquired|launched|charges|costs|sells|offers"
    r"|reported|reports|found)\b"
)
_NOUN = re.compile(r".*(?:s|ing|ion|ment|nce|ity|ch|ry|one|ther)|people|women|men|children|today")
_OF_A_PLACE = re.compile(r"(?<=\w{3})(?:ians?|ans?|ese|ish|ic|ia|[aeiosy]|any)\Z")
_STEM = 5
_LONG_NAME = 3


@dataclass(frozen=True)
class Vocabulary:
    """The words of a source, ready for looking up names."""

    text: str
    site: str
    """The name of the site or the file, so that "Acme" may stand for "we" on Acme's page."""

    def has(self, word: str, english: bool) -> bool:
        """Whether the source has the word, inflected or spelt out as it may be."""
        key, singular = folded(word), word.removesuffix("s")
        if self._words & {key, key + "s", key.removesuffix("s")}:
            return True
        if not word.isalpha():
            return False
        if len(key) > 3 and key in folded(self.site):
            return True
        if singular.isupper():
            return singular.casefold() in self._initials
        if english:
            return _root(key) in self._roots
        return len(key) >= _STEM and any(known.startswith(key[:_STEM]) for known in self._words)

    def spells(self, word: str) -> bool:
        return folded(word) in self._words

    @cached_property
    def acronyms(self) -> frozenset[str]:
        return frozenset(w.replace(".", "") for w in _WORD.findall(self.text) if w.isupper())

    @cached_property
    def _words(self) -> frozenset[str]:
        words = [w.replace(".", "") for w in _WORD.findall(folded(f"{self.text} {self.site}"))]
        # Text taken from a page often runs two names together, or splits one.
        parted = folded(" ".join(_CAPITALISED.findall(self.text))).split()
        return frozenset([*words, *parted, *map("".join, pairwise(words))])

    @cached_property
    def _roots(self) -> frozenset[str]:
        return frozenset(map(_root, self._words))

    @cached_property
    def _initials(self) -> str:
        words = (word for word in _WORD.findall(self.text) if word not in _JOINERS)
        return "".join(word[0] for word in words).casefold()


def _root(word: str) -> str:
    """The same for a place and its adjective, as "Italy" and "Italian"."""
    return _OF_A_PLACE.sub("", word)


def is_known(name: tuple[str, ...], sources: Sequence[Vocabulary], language: str) -> bool:
    """Whether the sources have the name or its acronym.

    Sources shorten long names, so those may lack one word, unless it is a model's, like "X2".
    An acronym always passes: code cannot tell a name, "IBM", from a term of art, "ROA".
    """
    initials = "".join(word[0] for word in name)
    if len(name) > 1 and any(initials in source.acronyms for source in sources):
        return True
    if len(name) > 1 and any(source.spells("".join(name)) for source in sources):
        return True
    words = (word for word in name if not _ACRONYM.fullmatch(word))
    missing = [w for w in words if not any(source.has(w, language == "en") for source in sources)]
    return not missing or (len(name) >= _LONG_NAME and len(missing) == 1 and missing[0].isalpha())


def may_be_a_term(name: tuple[str, ...], text: str) -> bool:
    """Whether the text gives the words an acronym, as in "Return on Assets (ROA)"."""
    words = r"[ -](?:of |of the )?".join(map(re.escape, name))
    defined = rf"{words}(?: [\w-]+){{0,3}} \([A-Z&]{{2,}}\b|\b[A-Z&]{{2,}} \((?:\w+ ){{0,3}}{words}"
    return re.search(defined, text) is not None


def names_in(text: str, language: str, translated: bool) -> list[tuple[str, ...]]:
    """Each run of words that capitals mark as a name.

    A translation may respell names, so there only coinages such as "iPhone" and "H100" count.
    """
    capitals_tell = not translated and language not in _NOUNS_HAVE_CAPITALS
    names: list[tuple[str, ...]] = []
    end = -2
    for match in _named_words(text, capitals_tell, translated):
        word = match[0].replace(".", "")
        if text[end : match.start()] in (" ", "-", " of ", " of the ") and names:
            names[-1] += (word,)
        else:
            names.append((word,))
        end = match.end()
    return names


def _named_words(text: str, capitals_tell: bool, translated: bool) -> Iterator[re.Match[str]]:
    for match in _WORD.finditer(text):
        word = match[0]
        if word.islower() or not word[0].isalpha() or len(word) < 2 or word.lower() in _NO_NAME:
            continue
        if word.isalpha() and word.istitle():
            opens = _OPENS_A_CLAUSE.search(text, max(0, match.start() - 6), match.start())
            common = word.lower() in STOP_WORDS["en"]
            named = capitals_tell and not common and (not opens or _opens_as_a_name(match))
        else:
            acronym = word.replace(".", "").isalpha() and word.removesuffix("s").isupper()
            named = word != word.lower() and not (acronym and translated)
        if named:
            yield match


def _opens_as_a_name(match: re.Match[str]) -> bool:
    is_noun = _NOUN.fullmatch(match[0].lower())
    return not is_noun and _ACTS.match(match.string, match.end()) is not None
