"""Numbers as a reader sees them."""

from babel.numbers import format_compact_decimal

from briefwire.export.labels import Labels
from briefwire.schemas.page import Engagement


def compact(value: float, language: str = "en") -> str:
    """1234567 is "1.2M", or "1,2 Mio."."""
    if language != "en":
        return format_compact_decimal(value, locale=language, fraction_digits=1)
    for suffix in ("", "K", "M"):
        if abs(value) < 999.5:
            return _short(value) + suffix
        value /= 1000
    return _short(value) + "B"


def _short(value: float) -> str:
    return f"{value:,.{1 if abs(value) < 100 else 0}f}".removesuffix(".0")


def percent(share: float) -> str:
    """Never 0% for some, or 100% for most."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def cost(usd: float | None, label: Labels) -> str:
    if usd is None:
        return label("unknown")
    return "<$0.01" if 0 < usd < 0.01 else f"${usd:,.2f}"


def duration(seconds: float, label: Labels) -> str:
    if seconds < 120:
        return label("seconds", n=_short(seconds))
    return label("minutes", n=_short(seconds / 60))


def badge(engagement: Engagement | None, label: Labels) -> str:
    """Such as "▲ 412 · 230 comments" or "$1.2M vol · 62%"."""
    if engagement is None:
        return ""
    parts = []
    if engagement.points is not None:
        parts.append(f"▲ {label.number(engagement.points)}")
    if engagement.stars is not None:
        parts.append(f"★ {label.number(engagement.stars)}")
    if (views := engagement.views) is not None:
        parts.append(label("views", n=views if views < 10_000 else compact(views, label.language)))
    if engagement.comments is not None:
        parts.append(label("comments", n=engagement.comments))
    if engagement.volume_usd is not None:
        parts.append(label("volume", n=f"${compact(engagement.volume_usd, label.language)}"))
    if engagement.odds is not None:
        parts.append(percent(engagement.odds))
    return " · ".join(parts)
