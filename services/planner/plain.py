"""Planning without a model: the topic is split where its own words split it."""

import re
from itertools import pairwise

from briefwire.models.material import lead_in
from briefwire.schemas.fields import Category
from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.request import Angle, ResearchRequest
from briefwire.services.planner.splitting import Strand, aspect, options, split_topic
from briefwire.text.language import guess_language
from briefwire.text.terms import keywords

MAX_QUESTIONS = 8
_MAX_KEYWORDS = 6
_MAX_QUERY_WORDS = 16
_FEWEST_DROPPED = 3
_NAME = re.compile(r"\b[A-Z][\w'’-]*(?: (?:of |the |de )?[A-Z0-9][\w'’-]*)*")
_CUES: dict[Category, str] = {
    "factcheck": r"\bfact.?check|^is it true\b|\b(?:true or false|debunk\w*|a myth|a hoax)\b"
    r"|^stimmt es\b|^est-il vrai\b|^es (?:cierto|verdad)\b|是真的|本当",
    "comparison": r" (?:vs\.?|versus) ",
    "howto": r"^how (?:to|(?:do|can|should) (?:i|we|you))\b|\b(?:step.by.step|tutorial)\b"
    r"|^wie (?:kann|\w+e) (?:ich|man)\b|^comment (?:faire|\w+er)\b|^cómo \w+[aei]r\b|^cách |^如何",
    "product": r"^(?:(?:what|which)(?: is| are|'s) )?(?:the )?(?:best|top \d+)\b(?! (?:way|practi))"
    r"|\b(?:should (?:i|we) buy|buying guide|alternatives to)\b",
}


def plain_plan(request: ResearchRequest) -> Plan:
    """A plan in the caller's own words. Nothing that the topic asks is left out of it."""
    language = guess_language(f"{request.topic}\n{request.focus}")
    if request.angles:
        strands = [_angle(angle, request.topic) for angle in request.angles]
    else:
        focused = [aspect(request.topic, request.focus)] if request.focus else []
        strands = _at_most(MAX_QUESTIONS - len(focused), split_topic(request.topic)) + focused
    return Plan(
        questions=tuple(
            _question(f"q{n}", strand, language) for n, strand in enumerate(strands, 1)
        ),
        category=request.category or _category(request.topic),
        language=language,
    )


def _angle(angle: Angle, topic: str) -> Strand:
    named = f"{lead_in(topic)}: {angle.name}"
    return Strand(f"{named}. {angle.prompt}" if angle.prompt else named, angle.name)


def _at_most(limit: int, strands: list[Strand]) -> list[Strand]:
    """Neighbours are joined when there are too many, so that the last ones are still asked."""
    if len(strands) <= limit:
        return strands
    bounds = [len(strands) * n // limit for n in range(limit + 1)]
    return [Strand(" ".join(strand.text for strand in strands[a:b])) for a, b in pairwise(bounds)]


def _question(id: str, strand: Strand, language: str) -> SubQuestion:
    text = " ".join(strand.text.split())
    content = keywords(text, language, limit=len(text))
    names = keywords(" ".join(_NAME.findall(text)), language, _MAX_QUERY_WORDS)
    telling = sorted(content, key=lambda word: (word not in names, -len(word)))[:_MAX_KEYWORDS]
    return SubQuestion(
        id=id,
        text=text,
        title=" ".join(strand.title.split()),
        queries=_queries(text, content[:_MAX_QUERY_WORDS], names),
        keywords=" ".join(word for word in content if word in telling) or text,
    )


def _queries(asked: str, *shorter: list[str]) -> tuple[str, ...]:
    """Searches cost money, so each further query must differ from the last by several words."""
    queries = [asked]
    for words in shorter:
        if 1 < len(words) <= len(queries[-1].split()) - _FEWEST_DROPPED:
            queries.append(" ".join(words))
    return tuple(queries)


def _category(topic: str) -> Category:
    cued = (category for category, cue in _CUES.items() if re.search(cue, topic, re.IGNORECASE))
    return next(cued, "comparison" if options(topic) else "landscape")
