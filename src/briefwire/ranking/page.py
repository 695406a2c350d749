"""Ranks a page against a question, and then its sentences within it."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

from briefwire.ranking.question import Wanted
from briefwire.ranking.quotable import SENTENCE
from briefwire.ranking.sentences import sentences_of
from briefwire.ranking.shortlist import LONGEST_RANKED, shortlist
from briefwire.schemas.page import Page
from briefwire.text.names import title_terms
from briefwire.text.sentences import FOOTNOTE
from briefwire.text.terms import terms

# What a sentence gains from the phrases it shares with the question, and from its surroundings.
_PAIR = 0.6
_PREVIOUS = 0.45
_HEADING = 0.3
# A sentence with figures of its own states a result; one that cites other work reports hearsay.
_PER_FIGURE = 0.4
_MOST_FIGURES = 2
_SECOND_HAND = 0.5
_USUAL_TOKENS = 40
_LENGTH = 0.4
_OFTEN = 0.05

_FIGURE = re.compile(r"\d(?<![\w.,-]\d)\d*(?:[.,]\d+)*")
_CITES = re.compile(rf"{FOOTNOTE.pattern}|\bet al\b")

_SHORT_FORM = re.compile(r" \(([A-Za-z]{0,2}[A-Z][A-Za-z0-9]{1,7})[);,]")
_WORD = re.compile(r"[^\W_]+")
_LOOK_BACK = 120


class RankedPage:
    """An index of one page's sentences. A term's rarity is its rarity on this page."""

    def __init__(self, page: Page, language: str, asked: str = "") -> None:
        """`asked` holds the words by which a very long page is cut down first."""
        is_long = len(page.text) > LONGEST_RANKED
        self.sentences = sentences_of(
            page, shortlist(page.text, asked, language) if is_long else ()
        )
        self._title = frozenset(terms(page.title, language))
        self._name = title_terms(page.title, language)
        spelled_out = _spelled_out(page.text, language)
        self._terms: list[list[str]] = []
        self._holding: defaultdict[str, list[int]] = defaultdict(list)
        for position, sentence in enumerate(self.sentences):
            found = terms(sentence.text, language)
            found = [part for term in found for part in spelled_out.get(term, (term,))]
            self._terms.append(found)
            for term in set(found):
                self._holding[term].append(position)
        self._figures = [set(_FIGURE.findall(FOOTNOTE.sub("", s.text))) for s in self.sentences]
        citing = [n for n, sentence in enumerate(self.sentences) if _CITES.search(sentence.text)]
        # Where most sentences carry a footnote, as in an encyclopedia, it sets none apart.
        self._second_hand = frozenset(citing if len(citing) < len(self.sentences) / 3 else ())

    def match(self, wanted: Wanted) -> float:
        """From 0 to 1: whether the page dwells on the question's terms, or has them together."""
        in_passing = 0.1 * math.sqrt(len(self.sentences))
        dwelt_on = 0.0
        for term, weight in wanted.weights.items():
            if term in self._title:
                dwelt_on += weight
            elif mentions := len(self._holding.get(term, ())):
                dwelt_on += weight * mentions / (mentions + in_passing)
        together = max(self._sums(wanted.weights).values(), default=0.0)
        low, high = sorted((wanted.share(dwelt_on), wanted.share(together)))
        return (low + 2 * high) / 3

    def is_named_in(self, wanted: Wanted) -> bool:
        return bool(self._name & wanted.telling) and self._name <= wanted.own.keys()

    def subject(self, wanted: Wanted) -> set[str]:
        """The question's terms that the page is about, and that its sentences need not repeat."""
        often = _OFTEN * len(self.sentences)
        frequent = (term for term in wanted.weights if len(self._holding.get(term, ())) >= often)
        return {*frequent, *self._title.intersection(wanted.weights)}

    def scores(self, wanted: Wanted) -> dict[int, float]:
        """By position, each sentence that matches. 1 is a plain sentence with every term."""
        own = self._matched(wanted)
        scores = {}
        for position, sentence in enumerate(self.sentences):
            score = own.get(position, 0.0)
            if not sentence.opens_line:
                score += _PREVIOUS * own.get(position - 1, 0.0)
            if sentence.heading is not None:
                score += _HEADING * own.get(sentence.heading, 0.0)
            if score:
                scores[position] = score * self._substance(position, wanted.own)
        return scores

    def terms_around(self, position: int) -> set[str]:
        """The terms of a sentence, of the one before it in its paragraph, and of its heading."""
        sentence = self.sentences[position]
        around = (position, None if sentence.opens_line else position - 1, sentence.heading)
        return {term for at in around if at is not None for term in self._terms[at]}

    def rests_on_the_title(self, position: int, wanted: Wanted) -> bool:
        """Whether only the page's title ties it to the question, as it does every aside."""
        sentence = self.sentences[position]
        if sentence.heading is None or self._title != set(self._terms[sentence.heading]):
            return False
        said = self._terms[position] + ([] if sentence.opens_line else self._terms[position - 1])
        is_prose = sentence.quotability == SENTENCE and not self._figures[position]
        return is_prose and wanted.weights.keys().isdisjoint(said)

    def _matched(self, wanted: Wanted) -> dict[int, float]:
        weights = {
            term: weight * math.log(1 + len(self.sentences) / len(self._holding[term]))
            for term, weight in wanted.weights.items()
            if term in self._holding
        }
        sums = self._sums(weights)
        for first, second in wanted.pairs:
            if first in weights and second in weights:
                for position in self._adjoining(first, second):
                    sums[position] += _PAIR * min(weights[first], weights[second])
        whole = sum(weights.values())
        return {position: weight / whole for position, weight in sums.items()}

    def _sums(self, weights: Mapping[str, float]) -> defaultdict[int, float]:
        sums: defaultdict[int, float] = defaultdict(float)
        for term, weight in weights.items():
            for position in self._holding.get(term, ()):
                sums[position] += weight
        return sums

    def _adjoining(self, first: str, second: str) -> Iterable[int]:
        both = set(self._holding[first]).intersection(self._holding[second])
        return (at for at in both if (first, second) in pairwise(self._terms[at]))

    def _substance(self, position: int, asked: Collection[str]) -> float:
        sentence = self.sentences[position]
        figures = self._figures[position].difference(asked)
        gain = 1 + _PER_FIGURE * min(len(figures), _MOST_FIGURES)
        length = 1 - _LENGTH + _LENGTH * max(0.5, sentence.tokens / _USUAL_TOKENS)
        return gain / length * (_SECOND_HAND if position in self._second_hand else 1.0)


def _spelled_out(text: str, language: str) -> dict[str, list[str]]:
    """By term, each short form that the page defines, with the terms that it stands for."""
    return {
        short[0]: [*terms(long_form, language), *short]
        for short_form, long_form in defined_abbreviations(text).items()
        if (short := terms(short_form, language))
    }


def defined_abbreviations(text: str) -> dict[str, str]:
    """Each short form with the words that it stands for, by its first definition."""
    defined: dict[str, str] = {}
    for match in _SHORT_FORM.finditer(text):
        if match[1] not in defined:
            before = text[max(0, match.start() - _LOOK_BACK) : match.start()]
            if long_form := _long_form(match[1].lower(), _WORD.findall(before)):
                defined[match[1]] = long_form
    return defined


def _long_form(short: str, words: list[str]) -> str:
    """The fewest last words that open with the short form's first letter and hold the rest."""
    for count in range(1, len(short) + 3):
        candidate = " ".join(words[-count:])
        letters = iter(candidate.lower())
        if next(letters, "") == short[0] and all(letter in letters for letter in short[1:]):
            return candidate
    return ""
