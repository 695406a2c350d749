"""Dates as services write them, and recency as services take it."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from briefwire.text.dates import stated_date

Bucket = Literal["day", "week", "month", "year"]

_BUCKET_DAYS: dict[Bucket, int] = {"day": 1, "week": 7, "month": 30, "year": 365}
_UNIT_HOURS: dict[str, float] = {
    "second": 1 / 3600,
    "sec": 1 / 3600,
    "minute": 1 / 60,
    "min": 1 / 60,
    "hour": 1,
    "hr": 1,
    "day": 24,
    "week": 24 * 7,
    "month": 24 * 30,
    "year": 24 * 365,
}
_AGO = re.compile(rf"(\d+|an?) ?({'|'.join(_UNIT_HOURS)})s? ago")
_DAYS_AGO = {"just now": 0, "today": 0, "yesterday": 1}


def parse_date(value: object, today: date) -> date | None:
    """The day in a timestamp, a written date or "2 hours ago".

    What is partial ("2026"), ambiguous ("01/02/2026") or in the future is no date: a guess could
    put a hit on the wrong side of the recency window.
    """
    try:
        day = _parse(value, today)
    except (ValueError, OverflowError, OSError):
        return None
    # Somewhere it is already tomorrow.
    return day if day and (day - today).days <= 1 else None


def recency_bucket(since: date | None, today: date) -> Bucket | None:
    """The shortest of the usual periods that reaches back to `since`."""
    if since is None:
        return None
    return next((name for name, days in _BUCKET_DAYS.items() if (today - since).days <= days), None)


def epoch_seconds(day: date) -> int:
    return int(datetime.combine(day, time(), UTC).timestamp())


def _parse(value: object, today: date) -> date | None:
    if isinstance(value, str):
        return _from_text(" ".join(value[:100].lower().split()), today)
    if isinstance(value, int | float) and value > 1:
        return datetime.fromtimestamp(value, UTC).date()
    return None


def _from_text(text: str, today: date) -> date | None:
    if text in _DAYS_AGO:
        return today - timedelta(days=_DAYS_AGO[text])
    if ago := _AGO.fullmatch(text):
        count = int(ago[1]) if ago[1].isdigit() else 1
        return today - timedelta(days=count * _UNIT_HOURS[ago[2]] // 24)
    return stated_date(text)
