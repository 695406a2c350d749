import asyncio
import subprocess
import sys
from contextlib import aclosing, suppress

import psutil
import pytest

from briefwire.documents.parser import Parser, stretched
from briefwire.documents.walls import Empty
from briefwire.errors import Unreadable
from tests.support.files import pdf

pytestmark = pytest.mark.usefixtures("cold_starts")

PDF = pdf(["Readable."])


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if "briefwire.documents.parser_process" in command(child)]


def command(process):
    """Empty once the process has ended."""
    with suppress(psutil.Error):
        return process.cmdline()
    return []


@pytest.fixture
async def parser():
    async with aclosing(Parser(workers=1)) as parser:
        yield parser
    assert not workers()


def test_plain_text_needs_no_process_and_no_heavy_import():
    script = """
import asyncio, sys, psutil
from briefwire.documents.parser import Parser
print(asyncio.run(Parser().parse(b"Text.")).text, psutil.Process().children())
print({"trafilatura", "lxml", "pypdfium2"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "Text. []\nset()\n"


async def test_one_process_serves_many_files_and_outlives_bad_ones(parser):
    files = [PDF, b"%PDF-1.4 rubbish", b"<html></html>", PDF]
    first, corrupt, blank, last = await asyncio.gather(
        *map(parser.parse, files), return_exceptions=True
    )
    assert first.text == last.text == "Readable."
    assert (type(corrupt), str(corrupt), type(blank)) == (Unreadable, "the PDF is corrupt", Empty)
    assert len(workers()) == 1


async def test_a_stuck_file_costs_only_itself(parser, monkeypatch):
    await parser.parse(PDF)
    [stuck] = workers()
    stuck.suspend()
    with monkeypatch.context() as patch, pytest.raises(Unreadable, match="took longer"):
        patch.setattr(parser, "_timeout", 0.1)
        await parser.parse(PDF + bytes(2**21))
    assert not command(stuck)
    assert (await parser.parse(PDF)).text == "Readable."


@pytest.mark.parametrize(("load", "seconds"), [(0.5, 30), (8, 120), (999, 300)])
def test_a_busy_machine_gets_more_time_for_a_file(load, seconds, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr("os.getloadavg", lambda: (load, 0, 0))
    assert stretched(30) == seconds


async def test_so_does_one_that_becomes_busy_meanwhile(parser, monkeypatch):
    await parser.parse(PDF)
    [worker] = workers()
    worker.suspend()
    monkeypatch.setattr(parser, "_timeout", 1)
    monkeypatch.setattr("os.getloadavg", lambda: (0, 0, 0))
    parsing = asyncio.create_task(parser.parse(PDF))
    await asyncio.sleep(0.01)

    monkeypatch.setattr("os.getloadavg", lambda: (9999, 0, 0))
    await asyncio.sleep(1.2)
    worker.resume()

    assert (await parsing).text == "Readable."


@pytest.mark.parametrize("mishap", ["crash", "cancel"])
async def test_the_next_file_gets_its_own_reply_after_a(mishap, parser):
    await parser.parse(PDF)
    [worker] = workers()
    worker.suspend()
    task = asyncio.create_task(parser.parse(pdf(["Lost."])))
    await asyncio.sleep(0)
    (worker.kill if mishap == "crash" else task.cancel)()
    with pytest.raises(Unreadable if mishap == "crash" else asyncio.CancelledError):
        await task
    assert (await parser.parse(PDF)).text == "Readable."


async def test_an_unguarded_script_works_and_its_worker_dies_with_it(tmp_path):
    (tmp_path / "json.py").write_text("raise SystemExit('shadowed')")
    script = tmp_path / "bin" / "script.py"
    script.parent.mkdir()
    script.write_text(f"""
import asyncio
from briefwire.documents.parser import Parser
async def main():
    print((await (parser := Parser()).parse({PDF!r})).text, flush=True)
    await asyncio.sleep(60)
asyncio.run(main())
""")
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as parent:
        try:
            assert parent.stdout.readline() == "Readable.\n"
            [worker] = workers(parent.pid)
        finally:
            parent.kill()
    async with asyncio.timeout(20):
        while command(worker):
            await asyncio.sleep(0.02)


async def test_a_long_pdf_that_is_shared_between_cores_is_read_whole_and_in_order(parser):
    sentences = [f"Pump {'x' * n} works." for n in range(1, 91)]
    page = await parser.parse(pdf(*([sentence] for sentence in sentences)))
    assert page.text.split("\n") == sentences
    assert page.marks[-1].label == "p. 90"
    assert not workers()[0].children()
