"""Matches the words that a stemmer leaves apart: compounds, and words with a particle attached."""

from collections.abc import Collection, Iterable

_SHORTEST_PART = 5
_SHORTEST_IN_ARABIC = 3
"""It writes no short vowels, and joins prepositions and pronouns to their word."""
_ATTACHED_IN_ARABIC = 2


def near_terms(asked: Iterable[str], held: Collection[str], language: str) -> dict[str, list[str]]:
    """By term of a page, the asked terms that the page lacks and that this one may stand for."""
    near: dict[str, list[str]] = {}
    # English writes its compounds apart, so there a word within a word is another word.
    for term in () if language == "en" else dict.fromkeys(asked):
        if term.isalpha() and term not in held:
            for other in (other for other in held if _is_near(term, other, language)):
                near.setdefault(other, []).append(term)
    return near


def _is_near(term: str, other: str, language: str) -> bool:
    if term not in other and other not in term:
        return False
    short, long = sorted((len(term), len(other)))
    if language == "ar":
        return short >= _SHORTEST_IN_ARABIC and long - short <= _ATTACHED_IN_ARABIC
    return short >= _SHORTEST_PART
