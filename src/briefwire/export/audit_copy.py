"""A briefing as JSON."""

import json

from briefwire.export.plain import answer_lines
from briefwire.export.view import View
from briefwire.schemas.briefing import Briefing


def render_json(briefing: Briefing) -> str:
    """With `answer_text` after `answer`, so that a program need not put it together."""
    lines = answer_lines(View(briefing), cited=False) if briefing.answer else []
    fields = {}
    for name, value in briefing.model_dump(mode="json").items():
        fields[name] = value
        if name == "answer":
            fields["answer_text"] = "\n".join(lines)
    return json.dumps(fields, ensure_ascii=False, indent=2)
