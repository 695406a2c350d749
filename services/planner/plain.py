"""Planning without a model: the topic is split where its own words split it."""

import re
from itertools import pairwise

from briefwire.schemas.plan import Plan, SubQuestion
from briefwire.schemas.request import Angle, Category, ResearchRequest
from briefwire.services.planner.splitting import Part, options, split_topic
from briefwire.text.language import guess_language
from briefwire.text.terms import keywords

MAX_QUESTIONS = 8
_MAX_KEYWORDS = 6
_MAX_QUERY_WORDS = 16
_NAME = re.compile(r"(?<=[\s\"“(])[A-Z][\w'’-]*(?: (?:of |the |de )?[A-Z0-9][\w'’-]*)*")
_CUES: dict[Category, str] = {
    "factcheck": r"\bfact.?check|^is it true\b|\b(?:true or false|debunk\w*|a myth|a hoax)\b"
    r"|^stimmt es\b|^est-il vrai\b|^es (?:cierto|verdad)\b|是真的|本当",
    "howto": r"^how (?:to|(?:do|can|should) (?:i|we|you))\b|\b(?:step.by.step|tutorial)\b"
    r"|^wie (?:kann|\w+e) (?:ich|man)\b|^comment (?:faire|\w+er)\b|^cómo \w+[aei]r\b|^cách |^如何",
    "product": r"^(?:(?:what|which)(?: is| are|'s) )?(?:the )?(?:best|top \d+)\b(?! (?:way|practi))"
    r"|\b(?:should (?:i|we) buy|buying guide|alternatives to)\b",
}


def plain_plan(request: ResearchRequest) -> Plan:
    """A plan in the caller's own words. Nothing that the topic asks is left out of it."""
    language = guess_language(f"{request.topic}\n{request.focus}")
    if request.angles:
        parts = [_angle(angle, request.topic) for angle in request.angles]
    else:
        focused = [_focus(request.focus, request.topic)] if request.focus else []
        parts = _at_most(MAX_QUESTIONS - len(focused), split_topic(request.topic)) + focused
    return Plan(
        questions=tuple(_question(f"q{n}", part, language) for n, part in enumerate(parts, 1)),
        category=request.category or _category(request.topic),
        language=language,
    )


def _angle(angle: Angle, topic: str) -> Part:
    heading = f"{topic}: {angle.name}"
    return Part(f"{heading}. {angle.prompt}" if angle.prompt else heading, angle.name, heading)


def _focus(focus: str, topic: str) -> Part:
    return Part(f"{topic}: {focus}", title=focus)


def _at_most(limit: int, parts: list[Part]) -> list[Part]:
    """Neighbours are joined when there are too many, so that the last ones are still asked."""
    if len(parts) <= limit:
        return parts
    bounds = [len(parts) * n // limit for n in range(limit + 1)]
    return [Part(" ".join(part.text for part in parts[a:b])) for a, b in pairwise(bounds)]


def _question(id: str, part: Part, language: str) -> SubQuestion:
    text = " ".join(part.text.split())
    names = " ".join(_NAME.findall(text))
    queries = [
        " ".join(part.query.split()) or text,
        " ".join(keywords(text, language, _MAX_QUERY_WORDS)),
        names if len(names.split()) > 1 else "",
    ]
    distinct = {query.casefold().strip("?.!"): query for query in reversed(queries) if query}
    return SubQuestion(
        id=id,
        text=text,
        title=" ".join(part.title.split()),
        queries=tuple(query for query in dict.fromkeys(queries) if query in distinct.values()),
        keywords=_keywords(text, names, language) or text,
    )


def _keywords(text: str, names: str, language: str) -> str:
    """The few most telling words, in their order: names first, then the longest."""
    found = keywords(text, language, limit=len(text))
    named = set(names.split())
    kept = sorted(found, key=lambda word: (word not in named, -len(word)))[:_MAX_KEYWORDS]
    return " ".join(word for word in found if word in kept)


def _category(topic: str) -> Category:
    cued = (category for category, cue in _CUES.items() if re.search(cue, topic, re.IGNORECASE))
    return next(cued, "comparison" if options(topic) else "landscape")
