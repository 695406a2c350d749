"""Edits real pages between two runs, and scores what the second reports.

python -m benchmarks.changes DATA [--topics 20]

Each cited page gets one edit: a changed figure, a removed sentence, or a cosmetic one as a control.
One page is added with a new fact, and one that repeats an old fact, as another control.
"""

import argparse
import asyncio
import random
import re
from collections import Counter
from itertools import cycle
from pathlib import Path

from benchmarks.closed_web.server import ClosedWeb
from benchmarks.data import rows, spread
from benchmarks.fleet import running_fleet
from briefwire.schemas.briefing import Briefing
from briefwire.text.sentences import split_sentences

FIGURE = re.compile(r"(?<= )\d+(?=[ %.,])")
COSMETIC = {
    "advert": lambda text, said: text.replace(said, f"\n\nSubscribe now and save 40%!\n\n{said}"),
    "time stamp": lambda text, _: f"Last updated 25 December 2026, 14:05\n\n{text}",
    "paragraph break": lambda text, said: text.replace(said, f"\n\n{said}\n\n"),
    "typography": lambda text, _: (
        text.replace("'", "’").replace('"', "”").replace(" ", "\u00a0", 400)
    ),
    "reordering": lambda text, _: "\n\n".join(reversed(text.split("\n\n"))),
}


def cited_sentences(briefing: Briefing, web: ClosedWeb) -> dict[str, list[str]]:
    """By document, the cited sentences that stand exactly once in its text."""
    ids = {web.page_url(id): id for id in web.corpus.documents}
    pages = {source.id: ids[source.url] for source in briefing.sources}
    cited: dict[str, list[str]] = {}
    for evidence in briefing.evidence:
        id = pages[evidence.source]
        for start, end in split_sentences(evidence.quote):
            sentence = evidence.quote[start:end]
            if len(sentence) > 40 and web.corpus.documents[id]["text"].count(sentence) == 1:
                cited.setdefault(id, []).append(sentence)
    return cited


def other_figure(sentence: str, dice: random.Random) -> str:
    figure = dice.choice(list(FIGURE.finditer(sentence)))
    changed = int(figure[0]) + dice.randint(1, 9)
    return f"{sentence[: figure.start()]}{changed}{sentence[figure.end() :]}"


class Trial:
    def __init__(self, web: ClosedWeb) -> None:
        self.web = web
        self.made: Counter[str] = Counter()
        self.right: Counter[str] = Counter()
        self._kinds = cycle(["changed", "withdrawn", "cosmetic"])
        self._cosmetics = cycle(COSMETIC.values())
        self._dice = random.Random(0)

    def edit(self, id: str, sentences: list[str]) -> tuple[str, str]:
        document, kind = self.web.corpus.documents[id], next(self._kinds)
        with_figures = [sentence for sentence in sentences if FIGURE.search(sentence)]
        kind = "withdrawn" if kind == "changed" and not with_figures else kind
        said = self._dice.choice(with_figures if kind == "changed" else sentences)
        if kind == "cosmetic":
            text = next(self._cosmetics)(document["text"], said)
        else:
            text = document["text"].replace(
                said, other_figure(said, self._dice) if kind == "changed" else ""
            )
        self.web.corpus.put(document | {"text": text})
        return kind, said

    def add(self, id: str, like: dict, said: str) -> None:
        """A short page under a like title, so that the same searches find it."""
        self.web.corpus.put(
            {"id": id, "title": like["title"], "text": f"{like['title']}\n\n{said}"}
        )

    def score(self, briefing: Briefing, id: str, kind: str, said: str) -> None:
        reported = [change for change in briefing.changes if change.url == self.web.page_url(id)]
        quoted = (change.before or change.after for change in reported if change.kind == kind)
        right = not reported if kind in ("cosmetic", "repeated") else any(said in q for q in quoted)
        self.made[kind] += 1
        self.right[kind] += right
        if not right:
            unreached = [gap.reason for gap in briefing.gaps if gap.kind == "not_rechecked"]
            print(f"  missed {kind}: {said!r}; reported {reported}; {unreached}")

    async def topic(self, client, question: str) -> tuple[int, int]:
        """The tokens of the first run, and of a refresh with nothing changed."""
        first = await client.wait(await client.submit(question, rounds=1))
        unchanged = await client.wait(await client.submit(question, rounds=1))
        self.made["untouched"] += 1
        self.right["untouched"] += not unchanged.changes
        cited = cited_sentences(unchanged, self.web)
        originals = [self.web.corpus.documents[id] for id in cited]
        edits = {id: self.edit(id, sentences) for id, sentences in cited.items()}
        told = [(like, s) for like in originals for s in cited[str(like["id"])] if FIGURE.search(s)]
        for like, said in told[:1]:
            news = f"A later count found otherwise: {other_figure(said, self._dice)[:-1]} in 2026."
            edits |= {"added": ("new", news), "mirror": ("repeated", said)}
            self.add("added", like, news)
            self.add("mirror", like, said)
        refreshed = await client.wait(await client.submit(question, rounds=1))
        for id, (kind, said) in edits.items():
            self.score(refreshed, id, kind, said)
            self.web.corpus.remove(id)
        for original in originals:
            self.web.corpus.put(original)
        return first.usage.tokens, unchanged.usage.tokens


async def run(data: Path, topics: int) -> None:
    for name, model in (("trials", False), ("trials", True), ("frames", False)):
        async with (
            ClosedWeb(rows(data / name / "documents.jsonl.gz")).running() as web,
            running_fleet(web.environment(model), fetch_per_host=8) as fleet,
        ):
            trial, questions = Trial(web), spread(rows(data / name / "questions.jsonl.gz"), topics)
            spent = [
                await trial.topic(fleet.client, question["question"]) for question in questions
            ]
        scores = ", ".join(
            f"{kind} {trial.right[kind]}/{n}" for kind, n in sorted(trial.made.items())
        )
        print(f"{name}, {'stand-in model' if model else 'no model'}: right for {scores}")
        if model:
            first, again = map(sum, zip(*spent, strict=True))
            print(f"  tokens: {first:,} for the first runs, {again:,} for unchanged refreshes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--topics", type=int, default=10)
    options = parser.parse_args()
    asyncio.run(run(options.data, options.topics))
