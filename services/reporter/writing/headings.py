"""Puts the document's titles into the briefing's language."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from briefwire.checking.statements import asserts_nothing_new
from briefwire.errors import Failure, Refused
from briefwire.llm.client import ModelClient, Prompt, in_halves
from briefwire.schemas.layout import Layout
from briefwire.schemas.setback import Setback
from briefwire.services.reporter.writing import prompts
from briefwire.services.reporter.writing.calls import ask
from briefwire.services.reporter.writing.desk import Desk, defused, tagged
from briefwire.services.reporter.writing.drafts import Part
from briefwire.services.reporter.writing.lines import tidy
from briefwire.services.reporter.writing.replies import TranslatedHeadings
from briefwire.text.terms import primary
from briefwire.text.tokens import count_tokens


class Headings:
    """Titles come from a table where it has them, and else from the model."""

    def __init__(self, desk: Desk, layout: Layout, parts: Sequence[Part]) -> None:
        self._desk = desk
        language = primary(desk.language)
        self._known = dict(_titles().get(language, {})) if language != "en" else {}
        texts = []
        if language != "en":
            texts += [text for s in layout.sections for text in (s.title, *s.columns)]
        if language != primary(desk.research.plan.language):
            texts += [part.heading for part in parts if part.section.by_question]
        self.missing = [text for text in dict.fromkeys(texts) if text not in self._known]
        self.setbacks: list[Setback] = []

    def __getitem__(self, text: str) -> str:
        return self._known.get(text, text)

    async def translate(self, client: ModelClient) -> None:
        if not self.missing:
            return
        try:
            await in_halves(
                "headings", self.missing, lambda step, some: self._ask(step, some, client)
            )
        except Refused:
            raise
        except Failure as failure:
            self.setbacks.append(Setback.of(failure, f"Headings were not translated: {failure}"))

    async def _ask(self, step: str, texts: Sequence[str], client: ModelClient) -> None:
        listed = tagged("headings", (defused(text, self._desk.room) for text in texts))
        prompt = Prompt(prompts.TRANSLATE, f"Language code: {self._desk.language}\n{listed}")
        room = 60 + 4 * count_tokens(listed)
        reply = await ask(client, step, "small", prompt, TranslatedHeadings, room)
        if len(reply.headings) != len(texts):
            raise Failure(f"the model gave {len(reply.headings)} headings for {len(texts)}")
        for text, translation in zip(texts, map(tidy, reply.headings), strict=True):
            if 0 < len(translation) <= 40 + 4 * len(text) and asserts_nothing_new(
                translation, [text]
            ):
                self._known[text] = translation


@cache
def _titles() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("titles.toml").read_text("utf-8"))
