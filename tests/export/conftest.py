import pytest

from briefwire.export.html import render_html
from tests.support.rendered import from_html, from_markdown


@pytest.fixture(params=[from_html, from_markdown])
def read(request):
    return request.param


@pytest.fixture
def show(visit, tmp_path):
    """`await show(briefing)` opens its HTML from a file, as a reader would."""

    async def open_file(briefing, **options):
        path = tmp_path / "briefing.html"
        path.write_text(render_html(briefing), encoding="utf-8")
        return await visit(path.as_uri(), **options)

    return open_file
