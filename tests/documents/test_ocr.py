from contextlib import aclosing

import pytest
from reportlab.lib.utils import ImageReader

from briefwire.documents.parser import Parser
from briefwire.documents.pdf import ocr
from briefwire.errors import Unreadable
from tests.support.files import drawn, picture, saved
from tests.support.reading import parse

SENTENCE = "The ferry carried 1,250 people in March."


def scan(canvas):
    canvas.setPageSize((450, 375))
    canvas.drawImage(ImageReader(picture(SENTENCE)), 0, 0, 450, 375)


def typed(canvas):
    canvas.setPageSize((612, 792))
    canvas.drawString(60, 700, "Typed.")


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


async def test_a_scanned_page_among_typed_ones_is_read_and_marked():
    async with aclosing(Parser()) as parser:
        page = await parser.parse(drawn(typed, scan))
    assert [(page.text[s.start : s.end], s.ocr) for s in page.segments] == [
        *(("Typed.", False), (SENTENCE, True))
    ]


def test_a_picture_is_read_whichever_way_up_it_is():
    page = parse(saved(picture(SENTENCE).rotate(180), "PNG"))
    assert (page.text, page.segments[0].ocr) == (SENTENCE, True)


def test_a_scanners_own_reading_is_marked_too(without_ocr):
    def with_layer(canvas):
        scan(canvas)
        canvas.drawString(15, 340, SENTENCE, mode=3)

    page = parse(drawn(with_layer))
    assert (page.text, page.segments[0].ocr, page.unread) == (SENTENCE, True, ())


def test_without_the_extra_scanned_pages_are_listed_with_the_command(without_ocr):
    page = parse(drawn(scan, typed, scan, scan))
    (unread,) = page.unread
    assert (page.text, unread.place) == ("Typed.", "pp. 1, 3-4")
    assert "scripts/setup ocr" in unread.reason


@pytest.mark.parametrize(
    "data", [drawn(scan), saved(picture(SENTENCE), "JPEG")], ids=["pdf", "jpeg"]
)
def test_without_the_extra_a_scan_is_refused_with_the_command(data, without_ocr):
    with pytest.raises(Unreadable, match="scripts/setup ocr"):
        parse(data)
