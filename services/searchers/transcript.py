"""Joins captions, which break anywhere, into passages that can be quoted and found again."""

import re
from collections.abc import Iterable, Iterator

from briefwire.characters import one_line
from briefwire.services.searchers.prose import Passage, marked_page
from briefwire.sources import Page

MIN_PASSAGE_SECONDS = 10
MAX_PASSAGE_SECONDS = 30
"""Recognised speech often has no full stops, so time alone must end its passages."""

_SENTENCE_END = re.compile(r"[.!?。！？][\"'”’)]?$")
_SOUND = re.compile(r"\[[^\[\]]*\]")


def transcript_page(captions: Iterable[tuple[float, str]], watch_url: str) -> Page:
    """One line and one mark for each passage. The mark's address opens that moment."""
    return marked_page(
        Passage(" ".join(texts), _clock(second), f"{watch_url}&t={second}s")
        for second, texts in _runs(captions)
    )


def _runs(captions: Iterable[tuple[float, str]]) -> Iterator[tuple[int, list[str]]]:
    began = 0.0
    texts: list[str] = []
    for start, caption in captions:
        text = one_line(caption)
        if not text or _SOUND.fullmatch(text):
            continue
        if texts and _is_complete(texts[-1], start - began):
            yield int(began), texts
            texts = []
        if not texts:
            began = start
        texts.append(text)
    if texts:
        yield int(began), texts


def _is_complete(last_caption: str, seconds: float) -> bool:
    at_full_stop = _SENTENCE_END.search(last_caption)
    return seconds >= (MIN_PASSAGE_SECONDS if at_full_stop else MAX_PASSAGE_SECONDS)


def _clock(second: int) -> str:
    minutes, seconds = divmod(second, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
