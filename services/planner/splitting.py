"""Finds the separate things that a topic asks: its questions, list items and options."""

import re
from typing import NamedTuple

from briefwire.text.sentences import split_sentences
from briefwire.text.terms import terms

_MAX_ITEM_WORDS = 5
_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+(\S.*)$", re.MULTILINE)
_AFTER_QUESTION = re.compile(r"(?<=\?)\s+|(?<=[？؟])\s*")
_VERSUS = re.compile(r" (?:vs\.?|versus) ", re.IGNORECASE)
_COMPARE = re.compile(
    r"(?:compare|comparing|(?:a )?comparison (?:of|between)"
    r"|(?:what(?: is| are|'s) )?(?:the )?differences? between) (.+)",
    re.IGNORECASE,
)
_AND = re.compile(r",? (?:and|or|und|oder|et|và) |, |[，、]")
_SETTING = re.compile(r" (?:for|in|on|as|at|when|für|pour|para|cho) |: | [-–—] ")
_ASKS = re.compile(r"(?:is|are|do|does|should|how|why|when|what|which) ", re.IGNORECASE)
_TRAILING = re.compile(r"(.*[A-Z0-9]\S*)((?: [a-z]+)+)")
_PRONOUN = re.compile(
    r"\b(?:its?|they|them|their|he|his|she|her|these|those|es|sie|ils?|elles?|nó)\b|它|それ"
)


class Strand(NamedTuple):
    text: str
    """Complete in itself: it carries the subject even where the topic left that to context."""
    title: str = ""


def split_topic(topic: str) -> list[Strand]:
    """At least one strand, and none twice."""
    strands = _bullets(topic) or _questions(topic) or _compared(topic) or _listed(topic)
    return list(dict.fromkeys(strands)) or [Strand(topic)]


def aspect(subject: str, item: str) -> Strand:
    return Strand(f"{subject}: {item}", title=item.capitalize() if item.islower() else item)


def options(topic: str) -> list[str]:
    """What "A vs B for C" or "compare A and B for C" sets side by side: "A for C", "B for C"."""
    subject = topic.strip("?.!？。 ")
    if asked := _COMPARE.fullmatch(subject):
        subject = _VERSUS.sub(", ", asked[1])
    elif not _VERSUS.search(subject):
        return []
    before, colon, rest = subject.partition(": ")
    lead, subject = (f"{before}: ", rest) if colon and _VERSUS.search(rest) else ("", subject)
    cut = setting.start() if (setting := _SETTING.search(subject)) else len(subject)
    names = (_AND if asked else _VERSUS).split(subject[:cut])
    if not asked:
        names = [name for listed in names for name in listed.split(", ")]
    if not _are_items(names) or _ASKS.match(names[0]):
        return []
    shared = subject[cut:]
    if not names[0].islower() and (trailing := _TRAILING.fullmatch(names[-1])):
        names[-1], shared = trailing[1], trailing[2] + shared  # As in "Slack vs Teams pricing".
    return [f"{lead}{name}{shared}" for name in names]


def _bullets(topic: str) -> list[Strand]:
    items = [item.strip() for item in _BULLET.findall(topic) if terms(item)]
    subject = " ".join(_BULLET.sub("", topic).split()).rstrip(":")
    if len(items) < 2:
        return []
    return [aspect(subject, item) if subject else Strand(item) for item in items]


def _questions(topic: str) -> list[Strand]:
    """Statements stay with the question that follows them, or else with the last one."""
    *asked, rest = _AFTER_QUESTION.split(f"{topic} ")
    asked = [question for question in asked if any(map(str.isalnum, question))]
    if len(asked) < 2:
        return []
    asked[-1] = f"{asked[-1]} {rest}".strip()
    strands, subject = [Strand(asked[0])], asked[0]
    for question in asked[1:]:
        if _leans_on_context(question):
            strands.append(Strand(f"{subject} {question}", title=question))
        else:
            strands.append(Strand(subject := question))
    return strands


def _leans_on_context(question: str) -> bool:
    """As "How much does it cost?" does: it names nothing, and points back or says little."""
    names_something = any(word[0].isupper() and word != "I" for word in question.split()[1:])
    limit = 5 if _PRONOUN.search(question) else 1
    return not names_something and len(terms(question)) <= limit


def _compared(topic: str) -> list[Strand]:
    sides = options(topic)
    return [Strand(topic), *map(Strand, sides)] if sides else []


def _listed(topic: str) -> list[Strand]:
    """The items of "Acme: prices, support and security", or of "one thing; another"."""
    if len(split_sentences(topic)) > 1:
        return []
    subject, *listed = re.split(": |：", topic.rstrip("?.!？。"), maxsplit=1)
    items = _AND.split(listed[0].replace("; ", ", ")) if listed else []
    if _are_items(items):
        return [aspect(subject, item) for item in items]
    clauses = [clause.strip() for clause in re.split("; |；", topic)]
    stand_alone = all(len(terms(clause)) > 1 and "(" not in clause for clause in clauses)
    return [Strand(clause) for clause in clauses] if stand_alone else []


def _are_items(items: list[str]) -> bool:
    return len(items) > 1 and all(0 < len(item.split()) <= _MAX_ITEM_WORDS for item in items)
