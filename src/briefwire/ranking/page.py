"""Ranks a page against a question, and then its passages and sentences within it."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property
from itertools import chain

from briefwire.documents.outline import Outline
from briefwire.ranking import weights
from briefwire.ranking.abbreviations import spelled_out
from briefwire.ranking.near_terms import near_terms
from briefwire.ranking.passages import LONGEST_TABLE, cut_passages
from briefwire.ranking.postings import Postings
from briefwire.ranking.question import YEAR, Wanted
from briefwire.ranking.quotable import SENTENCE
from briefwire.ranking.rows import label_of, wholes
from briefwire.ranking.sentences import names_anyone, sentences_of
from briefwire.ranking.shortlist import LONGEST_RANKED, shortlist
from briefwire.schemas.page import Page
from briefwire.text.names import names_within, title_terms
from briefwire.text.sentences import FOOTNOTE, Span
from briefwire.text.terms import terms

_OFTEN = 0.05
_FIGURE = re.compile(r"\d(?<![\w.,-]\d)\d*(?:[.,]\d+)*")
_CAPITALISED = re.compile(r"\b[A-ZÀ-Þ][^\W_]+")
_CITES = re.compile(rf"{FOOTNOTE.pattern}|e(?<!\w.)t al\b")


class RankedPage:
    """An index of one page. A term's rarity is its rarity on this page."""

    def __init__(
        self,
        page: Page,
        language: str,
        asked: str = "",
        longest: int = LONGEST_TABLE,
        name: str = "",
    ) -> None:
        """`asked` holds all words that will be looked for. `name` stands for the title, where a
        file's name says more."""
        is_long = len(page.text) > LONGEST_RANKED
        self.outline = outline = Outline(page)
        stretches = shortlist(page.text, asked, language) if is_long else ()
        self.sentences = list(sentences_of(self.outline, stretches))
        self.passages = cut_passages(self.sentences, longest)
        self._language = language
        self._known_as = name or page.title
        self._title = name_terms(self._known_as, asked, language)
        self._name = title_terms(page.title, language)
        own = [terms(sentence.text, language) for sentence in self.sentences]
        near = near_terms(terms(asked, language), set(chain(*own)), language)
        stands_for = {t: [t, *more] for t, more in near.items()} | spelled_out(page.text, language)

        def widened(found: list[str]) -> list[str]:
            if stands_for.keys().isdisjoint(found):
                return found
            return [part for term in found for part in stands_for.get(term, (term,))]

        self._terms = list(map(widened, own))
        self._in_sentences = Postings(self._terms)
        # These must not hold `self`, or a large index would wait for the collector.
        frame_line = cache(lambda span: widened(terms(page.text[slice(*span)], language)))
        self._frame_lines = lines = cache(lambda at: list(map(frame_line, outline.frame(at))))
        self._frame = cache(lambda at: frozenset(chain(*lines(at))))
        self._in_passages = Postings(list(map(self._terms_of, self.passages)))
        self._passage_of = {at: n for n, passage in enumerate(self.passages) for at in passage}
        self._wholes = wholes(self.sentences)
        citing = [n for n, sentence in enumerate(self.sentences) if _CITES.search(sentence.text)]
        # Where most sentences carry a footnote, as in an encyclopedia, it sets none apart.
        self._second_hand = frozenset(citing if len(citing) < len(self.sentences) / 3 else ())

    def span(self, positions: range) -> Span:
        sentences = self.sentences
        return Span(sentences[positions[0]].span.start, sentences[positions[-1]].span.end)

    def dwells_on(self, term: str) -> float:
        """From 0 to 1. A long page mentions many things in passing."""
        if term in self._title:
            return 1.0
        mentions = len(self._in_sentences.of(term))
        return mentions and mentions / (mentions + 0.1 * math.sqrt(len(self.sentences)))

    def match(self, wanted: Wanted) -> float:
        """From 0 to 1: whether the page dwells on the question's terms, or has them together."""
        dwelt_on = sum(weight * self.dwells_on(term) for term, weight in wanted.weights.items())
        together = max(self._sums(wanted.weights).values(), default=0.0)
        low, high = sorted((wanted.share(dwelt_on), wanted.share(together)))
        return (low + 2 * high) / 3

    def is_named_in(self, wanted: Wanted) -> bool:
        return bool(self._name & wanted.telling) and self._name <= wanted.own.keys()

    def subject(self, wanted: Wanted) -> set[str]:
        """The question's terms that the page is about, and that its sentences need not repeat."""
        often = _OFTEN * len(self.sentences)
        frequent = (term for term in wanted.weights if len(self._in_sentences.of(term)) >= often)
        return {*frequent, *self._title.intersection(wanted.weights)}

    def passage_scores(self, wanted: Wanted) -> dict[int, float]:
        """By index, each passage that matches: BM25 with pairs of terms, where the best has 1."""
        count, postings = len(self.passages), self._in_passages
        rarity = {
            term: weight * math.log(1 + (count - held + 0.5) / (held + 0.5))
            for term, weight in self._distinguishing(wanted).items()
            if (held := len(postings.of(term)))
        }
        scores: defaultdict[int, float] = defaultdict(float)
        for term, weight in rarity.items():
            for index, times in postings.of(term).items():
                length = len(postings.texts[index]) / postings.usual_length
                half = weights.SATURATION * (1 + weights.PASSAGE_LENGTH * (length - 1))
                scores[index] += weight * times * (1 + weights.SATURATION) / (times + half)
        for index, weight in postings.side_by_side(wanted.pairs, rarity):
            scores[index] += weights.PASSAGE_PAIR * weight
        best = max(scores.values(), default=1)
        return {index: score / best for index, score in scores.items()}

    def scores(self, wanted: Wanted) -> dict[int, float]:
        """By position, each sentence that matches, itself or by what stands round it."""
        rarity = {
            term: weight * math.log(1 + len(self.sentences) / held)
            for term, weight in self._distinguishing(wanted).items()
            if (held := len(self._in_sentences.of(term)))
        }
        own, whole = self._sums(rarity), sum(rarity.values()) or 1
        for position, weight in self._in_sentences.side_by_side(wanted.pairs, rarity):
            own[position] += weights.PAIR * weight
        passages = self.passage_scores(wanted)
        # An exact sum, or the order of a set, which differs by process, would break ties.
        framed = cache(lambda at: math.fsum(rarity.get(t, 0) for t in self._frame(at)))
        scores = {}
        for position, sentence in enumerate(self.sentences):
            score = own.get(position, 0.0) + weights.HEADING * framed(sentence.segment)
            if sentence.replies:
                score = max(score, own.get(position - 1, 0.0))
            elif not sentence.opens_line:
                score += weights.PREVIOUS * own.get(position - 1, 0.0)
            if score:
                around = passages.get(self._passage_of.get(position, -1), 0.0)
                score *= (1 + weights.PASSAGE * (around - 1)) / whole
                scores[position] = score * self._substance(position, wanted)
        return scores

    def terms_around(self, position: int) -> set[str]:
        """The terms of a sentence, of the one before it in its paragraph, and of its headings."""
        return {*self._said(position), *self._frame(self.sentences[position].segment)}

    def speaks_of(self, position: int, wanted: Wanted) -> bool:
        """Whether it can be about whom the question names, and is not another's like figure."""
        if not wanted.subjects:
            return True
        if any(min(map(self.dwells_on, name)) >= weights.DWELT_ON for name in wanted.subjects):
            return True
        passage = self._passage_of.get(position)
        said = self._in_passages.texts[passage] if passage is not None else ()
        if any(name.issubset(said) for name in wanted.subjects):
            # A name in passing is nothing, unless what is asked about it is there too.
            asked = {term for term in wanted.telling - wanted.names if not term.isdigit()}
            return not asked or not asked.isdisjoint(self._said(position))
        return self._names_nobody(position, wanted)

    def _names_nobody(self, position: int, wanted: Wanted) -> bool:
        """A company's own papers may say only "we"."""
        if (common := self._common_words) is None:
            return False
        capitalised = _CAPITALISED.findall(f"{self._known_as} {self.sentences[position].text}")
        found = terms(" ".join(capitalised), self._language)
        return all(term in common or term in wanted.weights for term in found)

    @cached_property
    def _common_words(self) -> frozenset[str] | None:
        """Those that the page has without a capital. None if its prose names anyone."""
        if names_anyone(self.sentences, self._language):
            return None
        return frozenset(terms(_CAPITALISED.sub("", self.outline.page.text), self._language))

    def rests_on_the_title(self, position: int, wanted: Wanted) -> bool:
        """Whether only the page's title ties it to the question, as it does every aside."""
        sentence = self.sentences[position]
        if not self._title or not self._frame(sentence.segment) <= self._title:
            return False
        is_prose = sentence.quotability == SENTENCE and not _figures(sentence.text)
        return is_prose and wanted.weights.keys().isdisjoint(self._said(position))

    def _said(self, position: int) -> list[str]:
        sentence = self.sentences[position]
        before = self._terms[position - 1] if sentence.replies or not sentence.opens_line else []
        return self._terms[position] + before

    def _distinguishing(self, wanted: Wanted) -> dict[str, float]:
        """A long report on Acme seldom names it, and where it does is no nearer the answer."""
        named = self._title & wanted.names
        return {t: weights.SLIGHT if t in named else w for t, w in wanted.weights.items()}

    def _terms_of(self, passage: range) -> list[str]:
        above = self._frame_lines(self.sentences[passage[-1]].segment)
        said = self._terms[passage.start : passage.stop]
        return list(chain(*said, *(line * weights.IN_A_HEADING for line in above)))

    def _sums(self, term_weights: Mapping[str, float]) -> defaultdict[int, float]:
        sums: defaultdict[int, float] = defaultdict(float)
        for term, weight in term_weights.items():
            for position in self._in_sentences.of(term):
                sums[position] += weight
        return sums

    def _substance(self, position: int, wanted: Wanted) -> float:
        sentence, gain = self.sentences[position], 1.0
        tokens = sentence.tokens
        if wanted.figures:
            figures = _figures(sentence.text).difference(wanted.own)
            gain += weights.PER_FIGURE * min(len(figures), weights.MOST_FIGURES)
        if wanted.years and (years := {*YEAR.findall(sentence.text)}) and not years & wanted.years:
            gain *= weights.OTHER_YEAR
        if sentence.is_row:
            # Its length comes from its columns. What it is about is its label.
            label = set(terms(label_of(sentence.text), self._language))
            is_asked = label <= wanted.weights.keys() and bool(label & wanted.telling)
            gain *= (1 + weights.LABEL * is_asked) * (
                weights.WHOLE if position in self._wholes else 1
            )
            tokens = weights.USUAL_TOKENS
        length = 1 - weights.LENGTH + weights.LENGTH * max(0.5, tokens / weights.USUAL_TOKENS)
        return gain / length * (weights.SECOND_HAND if position in self._second_hand else 1.0)


def _figures(text: str) -> set[str]:
    return set(_FIGURE.findall(FOOTNOTE.sub("", text)))


def name_terms(name: str, asked: str, language: str) -> frozenset[str]:
    """Of a page's title or file, with the asked names that it runs together."""
    return frozenset(terms(" ".join([name, *names_within(name, asked, language)]), language))
