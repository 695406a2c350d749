"""A stand-in's answers to the writing prompts, made from the prompt alone.

It writes as much as is asked, out of the words that it is shown, and as judge approves all.
That measures cost and time. It says nothing of how a briefing reads.
"""

import random
import re
from collections.abc import Callable, Iterator
from itertools import cycle

CITED = re.compile(r"^\[(e\d+(?: e\d+)*)\] (.*?)(?: \{just (?:before|after): .*)?$", re.MULTILINE)
TASK = re.compile(
    r"^Section: .* Forms: (\w+)|^Part (\d+), about (\d+) words(?: from \[([e\d ]+)\])?",
    re.MULTILINE,
)
STATEMENT = re.compile(r"^(s\d+) (?:fact|analysis) \[([e\d ]+)\]", re.MULTILINE)
LONGEST_SENTENCE = 45
OPENINGS = (
    "As the source puts it,",
    "Read with care, the record speaks of",
    "What matters for a decision here concerns",
    "A sceptic would look again at",
    "The weight of this evidence lies with",
    "Further reading might usefully cover",
)


def cited(material: str) -> list[tuple[list[str], str]]:
    return [(ids.split(), text) for ids, text in CITED.findall(material)]


def line(cites: list[str], text: str, kind: str = "fact") -> dict:
    return {"cites": cites, "working": [], "text": text, "kind": kind}


def restated(text: str) -> str:
    """The text as one sentence, cut only before a plain word so that no figure is halved."""
    words = text.rstrip("…").split()
    cuts = (
        n
        for n in range(LONGEST_SENTENCE, len(words) - 1)
        if asserts_nothing_new(*words[n - 1 : n + 1])
    )
    sentence = " ".join(words[: next(cuts, len(words))]).rstrip(".,;: ")
    return f"{OPENINGS[0]} {sentence}." if sentence[:1].islower() else f"{sentence}."


def asserts_nothing_new(*words: str) -> bool:
    return all(word.isalpha() and word.islower() for word in words)


def remark(text: str, turn: int) -> str:
    """Another sentence on the same text, from its longer plain words, unlike any other turn's."""
    words = [word for word in text.split() if asserts_nothing_new(word) and len(word) > 6] or [
        "this"
    ]
    chosen = random.Random(f"{turn} {text}").sample(words, min(len(words), 9))
    return f"{OPENINGS[1 + turn % (len(OPENINGS) - 1)]} {', '.join(chosen)}."


def lines(shown: list[tuple[list[str], str]], words: int, turn: int = 0) -> Iterator[dict]:
    """From turn 0 each text is restated; on later turns it is remarked on."""
    for n, (cites, text) in enumerate(cycle(shown)):
        now = turn + n // len(shown)
        made = line(cites, remark(text, now), "analysis") if now else line(cites, restated(text))
        yield made
        words -= len(made["text"].split())
        if words <= 0:
            return


def sections(instructions: str, material: str) -> dict:
    shown, blocks, form = cited(material), [], "paragraph"
    for named_form, part, words, ids in TASK.findall(material):
        form = named_form or form
        if part:
            mine = [(cites, text) for cites, text in shown if not ids or cites[0] in ids.split()]
            written = list(lines(mine, int(words), turn=0 if ids else 102 * int(part)))
            blocks.append({"part": int(part), "form": form, "lines": written})
    return {"blocks": blocks}


def verdict(instructions: str, material: str) -> dict:
    return {"lines": sections(instructions, material)["blocks"][0]["lines"], "ruling": "mixed"}


def table(instructions: str, material: str) -> dict:
    given = re.search(r"^Columns: (.*)", material, re.MULTILINE)
    columns = given[1].split(" | ") if given else ["Finding", "Detail"]
    cells = []
    for group in material.split("\nOn: ")[1:]:
        row = " ".join(group.partition("\n")[0].rstrip("…").split()[:6])
        for column, (cites, text) in zip(columns, cited(group), strict=False):
            words = [word for word in text.split() if asserts_nothing_new(word)][:5] or ["given"]
            cells.append({**line(cites, " ".join(words)), "row": row, "column": column})
    return {"cells": cells}


def outline(instructions: str, material: str) -> dict:
    """Each source's evidence is one group, and the groups are dealt to the sections in turn."""
    numbers = cycle(re.findall(r"^Section (\d+):", material, re.MULTILINE))
    return {
        "groups": [
            {
                "section": int(next(numbers)),
                "heading": " ".join(source.partition("\n")[0].rstrip("…").split()[:5]),
                "cites": [cites[0] for cites, _ in cited(source)],
            }
            for source in material.split("\nSource: ")[1:]
        ]
    }


def rulings(instructions: str, material: str) -> dict:
    names = [name for name, _ in STATEMENT.findall(material)]
    return {"rulings": [{"id": name, "problem": "", "supported": True} for name in names]}


def rewrites(instructions: str, material: str) -> dict:
    quotes = {cites[0]: text for cites, text in cited(material)}
    failed = [(name, ids.split()[0]) for name, ids in STATEMENT.findall(material)]
    return {
        "rewrites": [
            {"id": name, "cites": [first], "working": [], "text": remark(quotes[first], 0)}
            for name, first in failed
        ]
    }


def headings(instructions: str, material: str) -> dict:
    return {"headings": material.splitlines()[2:-1]}


REPLIES: dict[str, Callable[[str, str], dict]] = {
    "BriefingOutline": outline,
    "SectionDraft": sections,
    "VerdictDraft": verdict,
    "TableDraft": table,
    "StatementRulings": rulings,
    "StatementRewrites": rewrites,
    "TranslatedHeadings": headings,
}
