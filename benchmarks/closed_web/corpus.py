import re
import sqlite3
from collections.abc import Iterable
from functools import lru_cache


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


@lru_cache(maxsize=400)
def passages(text: str) -> list[tuple[str, set[str]]]:
    return [(one, words(one)) for one in re.findall(r"(?s)\S.{0,400}(?=\s|$)", text) or [""]]


class Corpus:
    """Documents of `{id, title, published, text}`, searched by BM25. They may be changed."""

    def __init__(self, documents: Iterable[dict]) -> None:
        self.documents: dict[str, dict] = {}
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute(
            "CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, title, text, tokenize=porter)"
        )
        for document in documents:
            self.put(document)

    def put(self, document: dict) -> None:
        id = str(document["id"])
        self.remove(id)
        self.documents[id] = document
        row = (id, document["title"], document["text"])
        self._index.execute("INSERT INTO docs VALUES (?, ?, ?)", row)

    def remove(self, id: str) -> None:
        if self.documents.pop(id, None):
            self._index.execute("DELETE FROM docs WHERE id = ?", (id,))

    def search(self, query: str, limit: int) -> list[tuple[dict, str]]:
        """Each document with its best passage, best first."""
        asked = words(query)
        expression = " OR ".join(f'"{word}"' for word in sorted(asked)) or '""'
        sql = "SELECT id FROM docs WHERE docs MATCH ? ORDER BY rank, id LIMIT ?"
        hits = []
        for (id,) in self._index.execute(sql, (expression, limit)).fetchall():
            best, _ = max(passages(self.documents[id]["text"]), key=lambda p: len(asked & p[1]))
            hits.append((self.documents[id], best))
        return hits
