"""Main-text F1 through the fetcher, against bare trafilatura on the same pages.

    python -m benchmarks.extraction DATA_FOLDER

Pages are served from loopback. A page that is set aside counts as extracted empty. F1 is
averaged over pages: of four-word shingles on zyte, and of words on wcxb.
"""

import asyncio
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

import trafilatura
from aiohttp import web
from aiohttp.test_utils import TestServer

from benchmarks.data import rows
from briefwire.documents.parser import Parser
from briefwire.errors import Failure
from briefwire.web.address_guard import guarded_client
from briefwire.web.fetch import Fetcher

SHINGLE_WORDS = {"zyte": 4, "wcxb": 1}
MAX_LOSS = 0.01
MAX_SET_ASIDE = 0.01


def shingles(text: str, size: int) -> Counter:
    words = re.findall(r"\w+", text.lower())
    return Counter(tuple(words[at : at + size]) for at in range(len(words) - size + 1))


def f1(texts: list[str], pages: list[dict], size: int) -> float:
    scores = []
    for text, page in zip(texts, pages, strict=True):
        found, wanted = shingles(text, size), shingles(page["text"], size)
        total = found.total() + wanted.total()
        scores.append(2 * (found & wanted).total() / total if total else 1.0)
    return mean(scores)


async def fetch_all(pages: list[dict]) -> list[str | Failure]:
    async def serve(request: web.Request) -> web.Response:
        html = pages[int(request.match_info["index"])]["html"]
        return web.Response(body=html.encode(errors="replace"), content_type="text/html")

    async def fetch(url: str) -> str | Failure:
        try:
            return (await fetcher.fetch(url)).text
        except Failure as failure:
            return failure

    app = web.Application()
    app.router.add_get(r"/{index:\d+}", serve)
    parser = Parser()
    try:
        async with TestServer(app) as server, guarded_client([server.host]) as client:
            fetcher = Fetcher(client, parser)
            urls = (str(server.make_url(f"/{index}")) for index in range(len(pages)))
            return await asyncio.gather(*map(fetch, urls))
    finally:
        await parser.aclose()


def measure(name: str, pages: list[dict]) -> bool:
    results = asyncio.run(fetch_all(pages))
    set_aside = [(p, r) for p, r in zip(pages, results, strict=True) if isinstance(r, Failure)]
    texts = ["" if isinstance(result, Failure) else result for result in results]
    bare_texts = [trafilatura.extract(page["html"], include_comments=False) or "" for page in pages]
    ours, bare = (f1(found, pages, SHINGLE_WORDS[name]) for found in (texts, bare_texts))
    print(
        f"{name}: F1 {ours:.3f}, trafilatura {bare:.3f}; {len(set_aside)} of {len(pages)} set aside"
    )
    for page, failure in set_aside:
        print(f"  {page['id']}: {failure}")
    return ours >= bare - MAX_LOSS and len(set_aside) <= MAX_SET_ASIDE * len(pages)


def main(data: Path) -> int:
    passed = [measure(name, rows(data / name / "pages.jsonl.gz")) for name in SHINGLE_WORDS]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
