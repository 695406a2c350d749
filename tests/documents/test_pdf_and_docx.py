import io
import textwrap
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from briefwire.documents import office as word_reader
from briefwire.errors import Unreadable
from tests.support.files import PARAGRAPHS, pdf, word
from tests.support.reading import lines, parse


def by_mark(page):
    ends = [mark.start for mark in page.marks[1:]] + [None]
    return {m.label: page.text[m.start : end] for m, end in zip(page.marks, ends, strict=True)}


def zipped(**parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", xml)
    return file.getvalue()


def test_pdf_pages_are_marked_by_their_place_in_the_file():
    page = parse(pdf(["First."], [], ["Third."], info="/Title (Pumps) /Author (Ann Lee)"), "x.txt")
    assert by_mark(page) == {"p. 1": "First.\n", "p. 3": "Third."}
    assert (page.title, page.author) == ("Pumps", "Ann Lee")


def test_a_placeholder_title_and_a_timestamp_are_not_metadata():
    page = parse(pdf(["Text."], info="/Title (Microsoft Word - a.doc) /CreationDate (D:20240305)"))
    assert (page.title, page.published) == ("", None)


def test_a_sentence_survives_line_ends_page_breaks_and_running_heads():
    paragraph = " ".join(PARAGRAPHS * 2).lower()
    wrapped = textwrap.wrap(paragraph, 60)
    chunks = [wrapped[:4], wrapped[4:8], wrapped[8:]]
    pages = [["Annual Review 2024", *chunk, f"Page {n} of 3"] for n, chunk in enumerate(chunks, 1)]
    page = parse(pdf(*pages))
    assert page.text == f"Annual Review 2024\n{paragraph}"
    assert by_mark(page)["p. 2"].startswith(wrapped[4])


def test_hyphenated_words_are_mended_and_compounds_are_not():
    text = [
        "The well-known trial showed that every home needed treat-",
        "ment of its walls, and that result is by now also quite well-",
        "known among installers.",
    ]
    assert lines(pdf(text)) == [
        "The well-known trial showed that every home needed treatment of its walls, and that "
        "result is by now also quite well-known among installers."
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([], []), "scanned"),
        (pdf(["Secret."], encrypted=True), "encrypted"),
        (b"%PDF-1.7\nrubbish", "PDF is corrupt"),
        (zipped(document="<a/>")[:-30], "DOCX file is corrupt"),
        (zipped(document="<a>"), "DOCX file is corrupt"),
        (zipped(other="<a/>"), "spreadsheet, slides or an archive"),
    ],
    ids=["scan", "encrypted", "bad pdf", "cut zip", "bad xml", "other zip"],
)
def test_an_unreadable_file_names_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


def test_docx_keeps_order_tables_and_metadata():
    def fill(document):
        document.core_properties.author = "Ann Lee"
        document.add_heading("Pumps", 0)
        table = document.add_table(3, 2)
        for cell, text in zip(table._cells, ["Model", "Price", "A", "12", "", "14"], strict=True):
            cell.text = text
        table.cell(1, 0).merge(table.cell(2, 0))
        document.add_paragraph("About 10").add_run("6").font.superscript = True

    page = parse(word(fill), "misnamed.pdf")
    assert page.text == "Pumps\nModel: A | Price: 12\nModel: A | Price: 14\nAbout 10^6"
    assert (page.title, page.author, page.published) == ("Pumps", "Ann Lee", None)


def test_docx_reads_as_if_its_changes_were_accepted():
    xml = f"""<w:sdt {nsdecls("w")}><w:sdtContent><w:p>
        <w:r><w:t xml:space="preserve">Costs </w:t></w:r>
        <w:del><w:r><w:delText>rose</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>fell</w:t></w:r></w:ins>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
        <w:r><w:pict><w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent></w:pict>
        </w:r></w:p></w:sdtContent></w:sdt>"""
    data = word(lambda document: document.element.body.insert(0, parse_xml(xml)))
    assert lines(data) == ["Costs fell", "Boxed"]


def test_docx_footnotes_follow_the_text():
    part = f"<w:x {nsdecls('w')}><w:p><w:r><w:t>{{}}</w:t></w:r></w:p></w:x>"
    data = zipped(document=part.format("Text"), footnotes=part.format("Note"))
    assert lines(data) == ["Text", "Note"]


def test_a_docx_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(word_reader, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(Unreadable, match="unpacks to more than"):
        parse(zipped(document="<a/>" + " " * 100))
