"""The `id` of a watch's request, which makes one run of it however often it is submitted."""

import re

from briefwire.schemas.request import ResearchRequest


def request_id(watch: str, occasion: str) -> str:
    return f"watch:{watch}:{occasion}"


def watch_of(request: ResearchRequest) -> str | None:
    match = re.match(r"watch:([0-9a-f]+):", request.id or "")
    return match[1] if match else None
