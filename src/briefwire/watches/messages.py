"""What is said about a refresh. One body serves a program, and a chat's incoming webhook."""

import json
import re
from collections.abc import Sequence
from html import escape

from briefwire.export.excerpts import headline
from briefwire.schemas.briefing import CHANGE_KINDS, Change
from briefwire.schemas.watches import Refresh, Watch

# Chats that take Slack's format but read Markdown would find mentions and links at these places.
_LIVE_IN_MARKDOWN = re.compile(r"(?<=@)(?=\w)|(?<=\])(?=[(\[:])")
_WORD_JOINER = "\u2060"
_OUTCOMES = {"first": "first briefing", "unchanged": "no change"}


def outcome_in_words(refresh: Refresh) -> str:
    counts = (f"{refresh.changes[kind]} {kind}" for kind in CHANGE_KINDS if kind in refresh.changes)
    return ", ".join(counts) or _OUTCOMES.get(refresh.outcome, refresh.outcome)


def title(watch: Watch, refresh: Refresh) -> str:
    what = "Watch failed" if refresh.outcome == "failed" else outcome_in_words(refresh)
    return f"{what}: {headline(watch.request.topic)}"


def paragraphs(refresh: Refresh, highlights: Sequence[Change]) -> list[str]:
    """Plain text. A quote is on one line, after its label, so none can pose as our own words."""
    told = [f"Cause: {refresh.reason or 'unknown'}"] if refresh.outcome == "failed" else []
    told += map(_paragraph, highlights)
    if highlights and (more := sum(refresh.changes.values()) - len(highlights)):
        told.append(f"{more} more in the briefing.")
    if not refresh.documents_rechecked:
        told.append("The documents were not rechecked: this run used their last upload.")
    return told


def webhook_body(watch: Watch, refresh: Refresh, highlights: Sequence[Change]) -> bytes:
    text = [title(watch, refresh), *paragraphs(refresh, highlights), f"Run {refresh.run}"]
    body = {
        "type": f"watch.{refresh.outcome}",
        "timestamp": (refresh.ended or refresh.started).isoformat(),
        "data": {
            "watch": watch.id,
            "topic": headline(watch.request.topic),
            "run": refresh.run,
            "reason": refresh.reason,
            "documents_rechecked": refresh.documents_rechecked,
            "counts": {kind: refresh.changes.get(kind, 0) for kind in CHANGE_KINDS},
            "changes": [change.model_dump() for change in highlights],
        },
        "text": _for_chat("\n\n".join(text)),
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }
    return json.dumps(body, ensure_ascii=False).encode()


def _paragraph(change: Change) -> str:
    lines = [f"{change.kind.capitalize()}: {change.title} {change.url}".rstrip()]
    quotes = (("Before", change.before), ("Now", change.after))
    return "\n".join(lines + [f"{label}: “{quote}”" for label, quote in quotes if quote])


def _for_chat(text: str) -> str:
    return _LIVE_IN_MARKDOWN.sub(_WORD_JOINER, escape(text, quote=False))
