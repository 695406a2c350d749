"""How long the code checks take on a briefing of 200 statements over large snapshots.

python -m benchmarks.checking DATA_FOLDER

Each statement cites two quotes of its own, so no passage is parsed for free.
"""

import argparse
import hashlib
import re
import statistics
import time
from datetime import date
from pathlib import Path

from benchmarks.data import rows
from briefwire.checking.verify import verify
from briefwire.schemas.briefing import EDITION, Briefing, Evidence, Source, Statement
from briefwire.text.sentences import split_sentences

STATEMENTS = 200
SOURCES = 20
RUNS = 5


def briefing_from(documents: list[dict]) -> Briefing:
    sources, evidence = [], []
    for document in sorted(documents, key=lambda d: -len(d["text"]))[:SOURCES]:
        name, text = document["id"], document["text"]
        digest = hashlib.sha256(text.encode()).hexdigest()
        sources.append(
            Source(id=name, url=document["url"], title=document["title"], text=text, sha256=digest)
        )
        spans = [s for s in split_sentences(text) if re.search(r"\d", text[s.start : s.end])]
        wanted = 2 * STATEMENTS // SOURCES
        for span in spans[:: len(spans) // wanted][:wanted]:
            place = {"start": span.start, "end": span.end, "quote": text[span.start : span.end]}
            evidence.append(Evidence(id=f"e{len(evidence)}", source=name, **place))
    statements = [
        Statement(id=f"s{n}", text=second.quote, evidence=(first.id, second.id), check="checked")
        for n, (first, second) in enumerate(zip(evidence[::2], evidence[1::2], strict=True))
    ]
    return Briefing(
        edition=EDITION,
        run="benchmark",
        topic="Checking",
        category="landscape",
        status="complete",
        date=date(2026, 1, 1),
        sources=sources,
        evidence=evidence,
        statements=statements,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    briefing = briefing_from(rows(parser.parse_args().data / "trials" / "documents.jsonl.gz"))
    seconds = []
    for _ in range(RUNS):
        started = time.process_time()
        failures = verify(briefing)
        seconds.append(time.process_time() - started)
    characters = sum(len(source.text) for source in briefing.sources)
    print(
        f"{len(briefing.statements)} statements over {characters:,} characters, "
        f"{len(failures)} failures: first run {seconds[0]:.2f} s of processor time, "
        f"median of {RUNS} {statistics.median(seconds):.2f} s"
    )


if __name__ == "__main__":
    main()
