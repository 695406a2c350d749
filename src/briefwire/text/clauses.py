"""Cuts a question that chains several facts into the pieces that ask for each."""

import re

from briefwire.text.sentences import split_sentences

_CLAUSE = re.compile(
    r",(?! \d{4}\b) |[;:] | (?:when|while|before|after|than|that|who|whose|which|where) "
)


def clauses(question: str) -> list[str]:
    """Its sentences, cut again where an English clause begins."""
    sentences = (question[start:end] for start, end in split_sentences(question))
    return [clause.strip() for sentence in sentences for clause in _CLAUSE.split(sentence)]
