"""What a page's words alone rule out. It takes a small part of the time that an index does."""

from briefwire.documents.outline import Outline
from briefwire.ranking.near_terms import near_terms
from briefwire.ranking.page import name_terms
from briefwire.ranking.question import Wanted
from briefwire.ranking.sentences import names_anyone, sentences_of
from briefwire.schemas.page import Page
from briefwire.text.terms import distinct_terms, terms


class Glance:
    """It takes the arguments of a `RankedPage`, and never rules out what that would find."""

    def __init__(self, page: Page, language: str, asked: str, name: str = "") -> None:
        self._page = page
        self._language = language
        held = distinct_terms(page.text, language)
        near = near_terms(terms(asked, language), held, language)
        self._terms = held.union(name_terms(name or page.title, asked, language), *near.values())

    def best_match(self, wanted: Wanted) -> float:
        """The most that `RankedPage.match` could give."""
        return wanted.share_in(self._terms)

    def is_of_others(self, wanted: Wanted) -> bool:
        """Whether `RankedPage.speaks_of` would hold for none of its sentences."""
        if not wanted.subjects or any(name <= self._terms for name in wanted.subjects):
            return False
        return names_anyone(sentences_of(Outline(self._page)), self._language)
