"""Small pieces for putting text into a prompt, and for taking it from a reply."""

from collections.abc import Iterable

from briefwire.schemas.events import ResearchAccepted
from briefwire.text.shorten import clip


def lead_in(text: str) -> str:
    """Short enough to open a query, since a source that cuts the query would lose the rest."""
    return clip(text, 50)


def numbered(lines: Iterable[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def run_brief(run: ResearchAccepted, tokens: int = 200) -> str:
    """The date, topic and focus, of which the topic may take about `tokens`."""
    request = run.request
    lines = [f"Today: {run.today}", f"Topic: {clip(request.topic, tokens)}"]
    if request.focus:
        lines.append(f"Focus: {clip(request.focus, tokens // 2)}")
    if request.recency:
        lines.append(f"Only the last {request.recency} days count.")
    return "\n".join(lines)


def distinct_lines(texts: Iterable[str], most: int) -> tuple[str, ...]:
    """A model's list of short texts, without blanks or repeats, and within bounds."""
    lines = (clip(text, 60).rstrip("…") for text in texts)
    distinct = {line.casefold(): line for line in lines if any(map(str.isalnum, line))}
    return tuple(distinct.values())[:most]
