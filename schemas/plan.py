from briefwire.schemas.base import Record
from briefwire.schemas.request import Category


class SubQuestion(Record):
    id: str
    text: str
    title: str = ""
    """A short heading, where the caller named the angle."""
    terms: tuple[str, ...] = ()
    """Synonyms and translations that help to rank sentences."""
    queries: tuple[str, ...] = ()
    keywords: str = ""
    """A few words, for sources that cannot take a sentence."""
    sources: tuple[str, ...] = ()
    """The specialised sources that suit this question."""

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
