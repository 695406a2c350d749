"""The forms that a briefing is exported in. A renderer is imported when it is first used."""

from collections.abc import Callable
from typing import NamedTuple

from briefwire.schemas.briefing import Briefing


class Format(NamedTuple):
    media_type: str
    render: Callable[[Briefing], str]


def _html(briefing: Briefing) -> str:
    from briefwire.export.html import render_html

    return render_html(briefing)


def _markdown(briefing: Briefing) -> str:
    from briefwire.export.markdown import render_markdown

    return render_markdown(briefing)


def _json(briefing: Briefing) -> str:
    from briefwire.export.audit_copy import render_json

    return render_json(briefing)


FORMATS = {
    "html": Format("text/html", _html),
    "md": Format("text/markdown", _markdown),
    "json": Format("application/json", _json),
}
"""By the ending of the file's name."""
