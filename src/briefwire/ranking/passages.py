"""Chooses the part of a page that a model is shown."""

from collections.abc import Collection

from briefwire.ranking.page import RankedPage
from briefwire.ranking.question import Wanted
from briefwire.ranking.sentences import Sentence, standing_alone
from briefwire.schemas.page import Page
from briefwire.schemas.plan import Plan
from briefwire.text.language import guess_language
from briefwire.text.sentences import Span

ID_TOKENS = 2

_POOR_MATCH = (0.1, 0.35)
_POOR_SHARE = 0.5
_SMALLEST_ALLOWANCE = 600
_MATCH_POWER = 3
_UNQUOTABLE = 0.4
_BY_PLACE = 0.01


def choose_passages(
    page: Page, plan: Plan, topic: str, tokens: int, only: Collection[Span] | None = None
) -> list[Span]:
    """The most promising sentences, in page order, within `tokens`. A page that fits goes whole."""
    ranked = RankedPage(page, plan.language, f"{topic} {plan.words}")
    sentences = ranked.sentences
    allowed = set(only or ())
    eligible = [n for n, one in enumerate(sentences) if only is None or one.span in allowed]
    if sum(_cost(sentences[n]) for n in eligible) <= tokens:
        return [sentences[n].span for n in eligible]
    asked = [Wanted.of(q.text, q.terms, plan.language) for q in plan.questions]
    asked.append(Wanted.of(topic, (), plan.language))
    matches = [ranked.match(wanted) for wanted in asked]
    if _is_plainly_poor(page, plan, max(matches)):
        tokens = min(tokens, max(_SMALLEST_ALLOWANCE, round(_POOR_SHARE * tokens)))
    promise = _promise(ranked, asked, matches)
    chosen = _fill(sentences, sorted(eligible, key=lambda position: -promise[position]), tokens)
    return [sentences[position].span for position in sorted(chosen)]


def _is_plainly_poor(page: Page, plan: Plan, match: float) -> bool:
    """Words say nothing of a page in another language, or of one that has none of them."""
    least, most = _POOR_MATCH
    return least < match < most and guess_language(page.text) == plan.language


def _promise(ranked: RankedPage, asked: list[Wanted], matches: list[float]) -> list[float]:
    """The less a page matches, the more its sentences are chosen by their place in it."""
    best = [0.0] * len(ranked.sentences)
    for wanted, match in zip(asked, matches, strict=True):
        for position, score in ranked.scores(wanted).items():
            best[position] = max(best[position], match**_MATCH_POWER * score)
    return [
        (best[position] + _BY_PLACE * _prominence(sentence, position))
        * max(sentence.quotability, _UNQUOTABLE)
        for position, sentence in enumerate(ranked.sentences)
    ]


def _prominence(sentence: Sentence, position: int) -> float:
    """Pages put their point first, paragraphs too, and figures read alike in any language."""
    has_figure = any(map(str.isdigit, sentence.text))
    return 1 / (1 + position / 10) + 0.2 * sentence.opens_line + 0.3 * has_figure


def _fill(sentences: list[Sentence], order: list[int], tokens: int) -> set[int]:
    chosen: set[int] = set()
    for position in order:
        if _cost(sentences[position]) > tokens and position not in chosen:
            continue
        for wanted in (standing_alone(sentences, position), (position,)):
            cost = sum(_cost(sentences[at]) for at in wanted if at not in chosen)
            if cost <= tokens:
                chosen.update(wanted)
                tokens -= cost
                break
    return chosen


def _cost(sentence: Sentence) -> int:
    return sentence.tokens + ID_TOKENS
