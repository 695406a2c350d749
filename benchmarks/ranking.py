"""How much gold evidence survives ranking, in process and with no model.

python -m benchmarks.ranking DATA_FOLDER [--only trials,xquad,filings,headlines] [--half even|odd]
"""

import argparse
import re
import sqlite3
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path

from benchmarks.data import rows
from benchmarks.gold import found_parts
from briefwire.documents.formats import Job, read
from briefwire.documents.kinds import kind_of
from briefwire.pipeline.pages import ReadPage
from briefwire.schemas.briefing import Briefing, Usage
from briefwire.schemas.events import ResearchAccepted
from briefwire.schemas.limits import Budget, Limits, ModelSpec
from briefwire.schemas.page import DOCUMENT_SCHEME, Hit, Page
from briefwire.schemas.plan import Plan
from briefwire.schemas.request import ResearchRequest
from briefwire.schemas.work import Assignment
from briefwire.services.planner.topic_split import split_plan
from briefwire.services.reporter.briefing import assemble
from briefwire.services.reporter.extractive import extractive_body
from briefwire.services.reporter.quotes import gather
from briefwire.services.reporter.research import Research
from briefwire.services.reporter.writing.sizing import passages_for
from briefwire.services.synthesizer.passages import Extractor
from briefwire.text.tokens import count_tokens

PAGES = 12
MODELS = dict.fromkeys(("small", "medium", "large"), ModelSpec(name="none", window=128_000))
# Model-written questions on `filings`, each with its figure as the report's tables print it.
HEADLINES = (
    ("ADOBE_2016_10K", "What was Adobe's net income in fiscal 2016?", "1,168,782"),
    ("AMCOR_2023_10K", "What were Amcor's net sales in fiscal 2023?", "14,694"),
    ("AMERICANEXPRESS_2022_10K", "What was American Express's net income in 2022?", "7,514"),
    ("AMERICANWATERWORKS_2021_10K", "What were American Water's revenues in 2021?", "3,930"),
    ("BOEING_2018_10K", "What were Boeing's total assets at the end of 2018?", "117,359"),
    ("CORNING_2022_10K", "What was Corning's gross margin in 2022?", "4,506"),
    ("CVSHEALTH_2018_10K", "What were CVS Health's total revenues in 2018?", "194,579"),
    (
        "GENERALMILLS_2022_10K",
        "What was General Mills' operating profit in fiscal 2022?",
        "3,475.8",
    ),
    ("MGMRESORTS_2018_10K", "What was MGM Resorts' operating income in 2018?", "1,469,486"),
    ("WALMART_2018_10K", "What was Walmart's total revenue in fiscal 2018?", "500,343"),
)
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


def found(document: dict) -> tuple[Hit, Page]:
    hit = Hit(url=document.get("url") or f"https://example.org/{document['id']}")
    return hit, Page(text=document["text"], title=document["title"])


@cache
def filed(path: Path) -> tuple[Hit, Page]:
    data = path.read_bytes()
    hit = Hit(url=DOCUMENT_SCHEME + path.name, key=path.name, title=path.name)
    return hit, read(data, Job(kind_of(data, path.name, ""), "", False))


def researched(request: ResearchRequest, plan: Plan, pages: Sequence[tuple[Hit, Page]]) -> Research:
    """As after one round. No model is called."""
    limits = Limits(rounds=1, pages_per_round=PAGES, tokens_per_page=10**6, seconds=0)
    today = date.today()
    run = ResearchAccepted(
        request=request, today=today, limits=limits, budget=Budget(), models=MODELS, sources=()
    )
    held = []
    for hit, page in pages:
        assigned = Assignment(id=hit.url, hit=hit, via="", reader="")
        extraction = Extractor(run, plan).of(assigned, page)
        held.append(ReadPage(id=hit.url, via="", hit=hit, page=page, extraction=extraction))
    return Research(run="", request=request, today=today, plan=plan, pages=(*held,), accepted=run)


def quoted(research: Research) -> Briefing:
    return assemble(research, extractive_body(research, gather(research)), Usage())


def shown(research: Research) -> list[tuple[Page, int, int]]:
    """What a quick run's writer would see."""
    pages = {page.id: page.page for page in research.pages}
    return [(pages[one.page], one.start, one.end) for one in passages_for(research, ())[0]]


def trials(data: Path, half: slice) -> None:
    corpus, measured = Corpus(rows(data / "documents.jsonl.gz")), defaultdict(list)
    for question in rows(data / "questions.jsonl.gz")[half]:
        request = ResearchRequest(topic=question["question"], depth="quick")
        plan = split_plan(request)
        research = researched(request, plan, list(map(found, corpus.select(plan))))
        steps = {
            "pages whole": [page.page.text for page in research.pages],
            "passages": [page.text[start:end] for page, start, end in shown(research)],
            "quotes only": [statement.text for statement in quoted(research).statements],
        }
        for name, texts in steps.items():
            parts = found_parts(question, "\n".join(texts))
            measured[name].append((*parts, sum(map(count_tokens, texts))))
    for name, results in measured.items():
        hits, total, tokens = zip(*results, strict=True)
        print(
            f"trials, {name}: {sum(hits) / sum(total):.1%} of gold evidence "
            f"({sum(hits)}/{sum(total)}), mean {statistics.mean(tokens):,.0f} tokens"
        )


def xquad(data: Path, half: slice) -> None:
    """Each question over the articles of its language, and again without the one that answers."""
    articles, right, asked, silent = defaultdict(list), Counter(), Counter(), 0
    for document in rows(data / "documents.jsonl.gz"):
        articles[document["language"]].append(found(document))
    for question in rows(data / "questions.jsonl.gz")[half]:
        request, language = ResearchRequest(topic=question["question"]), question["language"]
        research = researched(request, split_plan(request), articles[language])
        briefing = quoted(research)
        others = (page for page in research.pages if not page.id.endswith(question["document"]))
        silent += not quoted(replace(research, pages=tuple(others))).statements
        asked[language] += 1
        right[language] += any(question["answer"] in s.text for s in briefing.statements[:3])
    each = ", ".join(f"{name} {right[name] / count:.0%}" for name, count in asked.items())
    print(f"xquad, answer in the first three quotes: {right.total() / asked.total():.1%} ({each})")
    print(f"xquad, no quote without the article that answers: {silent / asked.total():.1%}")


def filings(data: Path, half: slice) -> None:
    """A question counts if every one of its gold pages is reached."""
    questions, counts = rows(data / "questions.jsonl.gz")[half], Counter()
    for question in questions:
        topic, lookups = question["question"], tuple(question["lookups"])
        pages = [filed(data / "pdfs" / question["document"])]
        gold = {f"p. {evidence['page']}" for evidence in question["evidence"]}
        request = ResearchRequest(topic=topic, angles=lookups)
        briefing = quoted(researched(request, split_plan(request), pages))
        counts["quoted, lookups as angles"] += gold <= {e.locator for e in briefing.evidence}
        request = ResearchRequest(topic=topic, depth="quick")
        own = split_plan(request)
        looked_up = own.questions[0].model_copy(update={"lookups": lookups})
        research = researched(request, own.model_copy(update={"questions": (looked_up,)}), pages)
        places = {page.locator(at, at) for page, a, b in shown(research) for at in (a, b - 1)}
        counts["in the passages"] += gold <= places
    for name, count in counts.items():
        print(f"filings, {name}: {count / len(questions):.1%} ({count}/{len(questions)})")


def headlines(data: Path, half: slice) -> None:
    """The quote, with its context, must also show the year and the scale."""
    right = 0
    for name, question, figure in HEADLINES[half]:
        request, report = ResearchRequest(topic=question), filed(data / "pdfs" / f"{name}.pdf")
        briefing = quoted(researched(request, split_plan(request), [report]))
        for evidence in briefing.evidence[:3]:
            context = (report[1].text[one.start : one.end] for one in evidence.context)
            read_as = " ".join([*context, evidence.quote]).lower()
            is_dated = re.search(r"\d{4}", question)[0] in read_as
            if figure in evidence.quote and is_dated and re.search("thousand|million", read_as):
                right += 1
                break
    print(f"headlines, in the first three quotes: {right}/{len(HEADLINES[half])}")


def main() -> None:
    sets = {"trials": trials, "xquad": xquad, "filings": filings, "headlines": headlines}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default=",".join(sets))
    parser.add_argument("--half", choices=HALVES, default="all")
    options = parser.parse_args()
    for name in options.only.split(","):
        folder = options.data / ("filings" if name == "headlines" else name)
        sets[name](folder, HALVES[options.half])


if __name__ == "__main__":
    main()
