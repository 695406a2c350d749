from typing import Annotated

from pydantic import AfterValidator

from briefwire.schemas.base import Record
from briefwire.schemas.fields import Category

MAX_QUERY_CHARACTERS = 1000
"""A round's queries are repeated for each source, and must all fit in one event."""

QueryText = Annotated[str, AfterValidator(lambda text: text[:MAX_QUERY_CHARACTERS])]


class SubQuestion(Record):
    id: str
    text: str
    title: str = ""
    """A short heading, where the caller named the angle."""
    terms: tuple[str, ...] = ()
    """Synonyms and translations that help to rank sentences."""
    queries: tuple[QueryText, ...] = ()
    lookups: tuple[QueryText, ...] = ()
    """Words as a source itself would put them, to find the place in it."""
    keywords: QueryText = ""
    """A few words, for sources that cannot take a sentence."""
    sources: tuple[str, ...] = ()
    """The specialised sources that suit this question."""
    subject: str = ""
    """Under a playbook, the one of its subjects that the question is about."""
    recency: int | None = None
    """In days, where it is narrower than the run's."""

    @property
    def angle(self) -> str:
        """What is asked about the subject; the same for every subject."""
        return self.title.removeprefix(f"{self.subject}: ")

    @property
    def heading(self) -> str:
        return self.title or self.text


class Plan(Record):
    questions: tuple[SubQuestion, ...]
    category: Category = "landscape"
    language: str = "en"
    """The language of the topic, which ranking uses."""
    criteria: tuple[str, ...] = ()
    """What a complete answer would contain."""
    length: int = 0
    """In words. 0 leaves it to the category and the number of sub-questions."""

    @property
    def words(self) -> str:
        """All that its sub-questions look for."""
        parts = (part for one in self.questions for part in (one.text, *one.terms, *one.lookups))
        return " ".join(parts)

    @property
    def subjects(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(q.subject for q in self.questions if q.subject))
