"""Time and memory of reading long PDFs and large CSV files, and how many figures have a column.

    python -m benchmarks.reading DATA_FOLDER

A report that has a scanned page is not timed.
"""

import asyncio
import csv
import random
import sys
import tempfile
import time
from contextlib import aclosing, suppress
from pathlib import Path
from statistics import median

import psutil

from benchmarks.support.commands import Commands
from briefwire.documents.parser import Parser
from briefwire.documents.tables.cells import is_figure

PAGES = 150
MAX_SECONDS = 3
SHORTEST_REPORT = 100


async def reports(files: list[Path]) -> bool:
    times, figures = [], []
    async with aclosing(Parser()) as parser:
        await parser.parse(min(files, key=lambda file: file.stat().st_size).read_bytes())
        for file in files:
            began = time.monotonic()
            page = await parser.parse(file.read_bytes())
            seconds, pages = time.monotonic() - began, int(page.marks[-1].label.split()[1])
            if pages >= SHORTEST_REPORT and not any(segment.ocr for segment in page.segments):
                times.append(seconds * PAGES / pages)
            rows = (row for s in page.segments if s.kind == "table" for row in page.rows(s))
            figures += (bool(c.column) for r in rows for c in r.cells[1:] if is_figure(c.value))
    print(
        f"{len(times)} reports, for {PAGES} pages: {median(times):.1f} s, {max(times):.1f} at most"
    )
    print(f"{sum(figures) / len(figures):.1%} of {len(figures):,} figures in tables have a column")
    return median(times) <= MAX_SECONDS


def write_table(path: Path, header: list[str], row, megabytes: int) -> Path:
    with path.open("w", newline="") as file:
        (writer := csv.writer(file)).writerow(header)
        while file.tell() < megabytes * 2**20:
            writer.writerow(row())
    return path


async def peak_megabytes(file: Path) -> int:
    """Of the largest process of a whole run."""
    async with aclosing(Commands()) as commands:
        command = await commands.start(
            *("research", "What did Customer 42 order?", "--sources", "documents"),
            *("--documents", file, "--out", file.parent),
            env={"BRIEFWIRE_HOME": str(file.with_suffix("")), "BRIEFWIRE_SOURCES": "documents"},
        )
        process, peak = psutil.Process(command.process.pid), 0
        while command.process.returncode is None:
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, *(one.memory_info().rss for one in family))
            await asyncio.sleep(0.02)
        result = await command.result()
    assert "Not read" not in result.err and result.code in (0, 3), result.err
    return peak // 2**20


async def tables(folder: Path) -> bool:
    pick = random.Random(1).randint
    long = write_table(
        folder / "orders.csv",
        ["Order", "Date", "Customer", "Product", "Quantity", "Unit price", "Total"],
        lambda: (
            *(pick(1, 10**6), f"2024-{pick(1, 12):02}-{pick(1, 28):02}"),
            *(f"Customer {pick(1, 50_000)}", f"Pump {pick(1, 900)}", pick(1, 99)),
            *(pick(1, 9999) / 100, pick(1, 10**6) / 100),
        ),
        20,
    )
    question = "how satisfied were you with the way in which we handled your last request?"
    names = [f"Question {number}: {question}" for number in range(300)]
    wide = write_table(folder / "survey.csv", names, lambda: [pick(1, 5) for _ in names], 1)
    passed = True
    for file, what, most in ((long, "20 MB", 400), (wide, "1 MB with 300 long headers", 200)):
        peak = await peak_megabytes(file)
        print(f"A run over a CSV of {what}: {peak} MB")
        passed &= peak <= most
    return passed


async def main(data: Path) -> int:
    is_quick = await reports(sorted((data / "filings/pdfs").glob("*.pdf")))
    with tempfile.TemporaryDirectory() as folder:
        return int(not (await tables(Path(folder)) and is_quick))


if __name__ == "__main__":
    sys.exit(asyncio.run(main(Path(sys.argv[1]))))
