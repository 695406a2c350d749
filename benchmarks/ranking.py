"""How much gold evidence survives ranking, in process and with no model.

python -m benchmarks.ranking DATA_FOLDER [--half even|odd]
"""

import argparse
import re
import sqlite3
import statistics
import time
from collections import defaultdict
from datetime import date
from itertools import chain, zip_longest
from pathlib import Path

from benchmarks.data import rows
from benchmarks.gold import found_parts
from briefwire.ranking.passages import choose_passages
from briefwire.schemas.briefing import Briefing, Usage
from briefwire.schemas.page import Hit, Page
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest
from briefwire.services.planner.topic_split import split_plan
from briefwire.services.reporter.briefing import assemble
from briefwire.services.reporter.extractive import extractive_body
from briefwire.services.reporter.quotes import gather
from briefwire.services.reporter.research import ReadPage, Research
from briefwire.services.synthesizer.extractive import ranked_extraction
from briefwire.text.tokens import count_tokens

PAGES = 12
ALLOWANCES = (1000, 2500)
HALVES = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}


class Corpus:
    """SQLite's BM25, so that finding the pages owes nothing to the code that is measured."""

    def __init__(self, documents: list[dict]) -> None:
        self.documents = documents
        self.index = sqlite3.connect(":memory:")
        self.index.execute("CREATE VIRTUAL TABLE docs USING fts5(title, text, tokenize=porter)")
        self.index.executemany("INSERT INTO docs VALUES (:title, :text)", documents)

    def search(self, query: str) -> list[int]:
        words = " OR ".join(f'"{word}"' for word in sorted(set(re.findall(r"\w+", query.lower()))))
        sql = "SELECT rowid - 1 FROM docs WHERE docs MATCH ? ORDER BY rank LIMIT ?"
        return [row for (row,) in self.index.execute(sql, (words, PAGES))]

    def select(self, plan: Plan) -> list[dict]:
        """Hits taken in turn from each sub-question, and within it from each query."""
        hits = in_turn([in_turn(list(map(self.search, q.queries))) for q in plan.questions])
        return [self.documents[row] for row in hits[:PAGES]]


def in_turn(lists: list[list[int]]) -> list[int]:
    taken = chain.from_iterable(zip_longest(*lists))
    return list(dict.fromkeys(row for row in taken if row is not None))


def page_of(document: dict) -> Page:
    return Page(text=document["text"], title=document["title"])


def shown(request: ResearchRequest, plan: Plan, documents: list[dict], tokens: int) -> list[str]:
    return [
        page.text[start:end]
        for page in map(page_of, documents)
        for start, end in choose_passages(page, plan, request.topic, tokens)
    ]


def quotes_only(request: ResearchRequest, plan: Plan, documents: list[dict]) -> Briefing:
    pages = tuple(
        ReadPage(
            id=str(document["id"]),
            via="corpus",
            hit=Hit(url=document["url"]),
            page=(page := page_of(document)),
            extraction=ranked_extraction(page, plan, request.topic),
        )
        for document in documents
    )
    research = Research(run="ranking", request=request, today=date.today(), plan=plan, pages=pages)
    gathered = gather(research)
    return assemble(research, gathered, extractive_body(research, gathered.quotes), Usage())


def measure(question: dict, corpus: Corpus) -> dict[str, tuple[int, int, int, float]]:
    """For each step: gold parts found, gold parts, tokens, and seconds of processor time."""
    request = ResearchRequest(topic=question["question"])
    plan = split_plan(request)
    documents = corpus.select(plan)
    steps = {
        "pages whole": lambda: [document["text"] for document in documents],
        **{
            f"passages, {tokens} a page": lambda t=tokens: shown(request, plan, documents, t)
            for tokens in ALLOWANCES
        },
        "quotes only": lambda: [s.text for s in quotes_only(request, plan, documents).statements],
    }
    results = {}
    for name, step in steps.items():
        started = time.process_time()
        texts = step()
        seconds = time.process_time() - started
        tokens = sum(map(count_tokens, texts))
        results[name] = (*found_parts(question, "\n".join(texts)), tokens, seconds)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=HALVES, default="all")
    options = parser.parse_args()
    corpus = Corpus(rows(options.data / "trials" / "documents.jsonl.gz"))
    questions = rows(options.data / "trials" / "questions.jsonl.gz")[HALVES[options.half]]
    measured = defaultdict(list)
    for question in questions:
        for name, result in measure(question, corpus).items():
            measured[name].append(result)
    print(f"{len(questions)} questions, {PAGES} pages each")
    for name, results in measured.items():
        found, total, tokens, seconds = zip(*results, strict=True)
        print(
            f"{name:22} {sum(found) / sum(total):6.1%} of gold evidence ({sum(found)}/{sum(total)})"
            f"  mean {statistics.mean(tokens):7,.0f} tokens"
            f"  median {statistics.median(seconds):.2f} s"
        )


if __name__ == "__main__":
    main()
