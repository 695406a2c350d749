from pathlib import Path

import docx
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from briefwire.documents import package
from briefwire.errors import Unreadable
from tests.support.files import opendocument, saved, word, zipped
from tests.support.reading import blocks, lines, parse, place_of

LEASE = [
    ("margin", "DRAFT: rejected"),
    ("paragraph", "The tenant may sublet 10^6 litres at 50 μg, in all."),
]
"""What each format's lease shows. "not" is struck, "secretly" is hidden and "in all" is italic."""


def with_xml(xml):
    element = parse_xml(f"<w:sdt {nsdecls('w', 'm')}><w:sdtContent>{xml}</w:sdtContent></w:sdt>")
    return word(lambda document: document.element.body.insert(0, element))


def lease_in_word(document):
    document.sections[0].header.paragraphs[0].text = "DRAFT: rejected"
    document.sections[0].footer.paragraphs[0].text = "Page 1 of 2"
    document.styles.add_style("Power", WD_STYLE_TYPE.CHARACTER).font.superscript = True
    document.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.double_strike = True
    paragraph = document.add_paragraph("The tenant may ")
    paragraph.add_run("not ", "Gone")
    paragraph.add_run("secretly ").font.hidden = True
    paragraph.add_run("sublet 10")
    paragraph.add_run("6", "Power")
    paragraph.add_run(" litres at 50 ")
    paragraph.add_run("m").font.name = "Symbol"
    paragraph.add_run("g, ")
    paragraph.add_run("in all").italic = True
    paragraph.add_run(".")


def lease_in_opendocument():
    style = (
        '<style:style style:name="{}" style:family="text"><style:text-properties {}/></style:style>'
    )
    properties = {
        "gone": 'style:text-line-through-style="solid"',
        "hid": 'text:display="none"',
        "up": 'style:text-position="super 58%"',
        "greek": 'style:font-name="Symbol"',
    }
    span = '<text:span text:style-name="{}">{}</text:span>'.format
    return opendocument(
        "text",
        f"<text:p>The tenant may {span('gone', 'not ')}{span('hid', 'secretly ')}sublet 10"
        f"{span('up', 6)} litres at 50 {span('greek', 'm')}g, in all.</text:p>",
        "".join(style.format(*pair) for pair in properties.items()),
        "<style:master-page><style:header><text:p>DRAFT: rejected</text:p></style:header>"
        "</style:master-page>",
    )


RTF = (
    r"{\rtf1\ansi{\fonttbl{\f0\froman Times;}{\f1\fcharset2 Symbol;}}{\header DRAFT: rejected\par}"
    r"\f0 The tenant may {\strike not }{\v secretly }sublet 10\super 6\nosupersub  litres at 50 "
    r"{\f1 m}g, \i in all\i0 .\par}"
)
# Python has no writer for this format: it is `lease_in_word`, saved as DOC by LibreOffice.
DOC = Path(__file__).parents[1] / "fixtures/lease.doc"


@pytest.mark.parametrize(
    "make",
    [lambda: word(lease_in_word), lease_in_opendocument, lambda: RTF, DOC.read_bytes],
    ids=["docx", "odt", "rtf", "doc"],
)
def test_each_format_reads_as_it_is_shown(make):
    page = parse(make(), "misnamed.txt")
    assert blocks(page) == LEASE
    assert " ".join(page.withheld).split() == ["not", "secretly"]


def test_docx_keeps_order_tables_and_metadata():
    def fill(document):
        document.core_properties.author = "Ann Lee"
        document.add_heading("Pumps", 0)
        document.add_heading("Prices", 2)
        table = document.add_table(3, 2)
        for cell, text in zip(table._cells, ["Model", "Price", "A", "12", "", "14"], strict=True):
            cell.text = text
        table.cell(1, 0).merge(table.cell(2, 0))
        document.add_paragraph("Drain it.", "List Number")
        document.add_paragraph("Fill it.", "List Number")

    page = parse(word(fill))
    assert blocks(page)[1:] == [
        ("heading", "Prices"),
        ("table", "Model: A | Price: 12\nModel: A | Price: 14"),
        ("item", "1. Drain it."),
        ("item", "2. Fill it."),
    ]
    assert (page.title, page.author, page.published) == ("Pumps", "Ann Lee", None)


def test_docx_reads_as_if_its_changes_were_accepted():
    assert lines(
        with_xml("""<w:p><w:r><w:t xml:space="preserve">Costs </w:t></w:r>
        <w:del><w:r><w:delText>rose</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>fell</w:t></w:r></w:ins>
        <w:r><w:pict><w:txbxContent><w:p><w:r><w:t>Boxed</w:t></w:r></w:p></w:txbxContent></w:pict>
        </w:r></w:p>""")
    ) == ["Costs fell", "Boxed"]


def test_docx_symbols_equations_and_boxes_are_written_out():
    assert lines(
        with_xml("""<w:p><w:r><w:t>12</w:t><w:sym w:font="Symbol" w:char="F0B1"/>
        <w:t>3</w:t></w:r></w:p>
        <w:p><m:oMath><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num>
        <m:den><m:r><m:t>4</m:t></m:r></m:den></m:f></m:oMath></w:p>
        <w:p><w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:default w:val="0"/>
        </w:checkBox></w:ffData></w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>
        <w:r><w:t xml:space="preserve"> Insured</w:t></w:r></w:p>""")
    ) == ["12±3", "1/4", "☐ Insured"]


def test_a_docx_row_that_starts_late_keeps_its_columns():
    cell = "<w:tc><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:tc>".format
    head, full = (map(cell, row) for row in (["Site", "2023", "2024"], ["Alder", "1", "2"]))
    late = f'<w:trPr><w:gridBefore w:val="2"/></w:trPr>{cell(9)}'
    rows = "".join(f"<w:tr>{''.join(row)}</w:tr>" for row in (head, full, late))
    assert lines(with_xml(f"<w:tbl>{rows}</w:tbl>"))[-1] == "2024: 9"


def test_rtf_has_its_changes_accepted_and_its_boxes_written_out():
    box = r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres%d}}}{\fldrslt}}"
    text = (
        r"{\rtf1 Pay in {\deleted 30}{\revised 60} days.\par "
        + box % 0
        + " No "
        + box % 1
        + " Yes}"
    )
    assert lines(text) == ["Pay in 60 days.", "☐ No ☒ Yes"]


def test_a_footnote_is_marked_and_follows_the_text():
    page = parse(r"{\rtf1 It failed 14{\super\chftn}{\footnote\pard In winter.} times.\par}")
    assert blocks(page) == [("paragraph", "It failed 14[1] times."), ("footnote", "[1] In winter.")]


def test_slides_are_cited_by_number_with_their_notes():
    deck = pptx.Presentation()
    for title in ("Plans", "Dropped", "Costs"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = title
    deck.slides[1].element.set("show", "0")
    paragraph = slide.placeholders[1].text_frame.paragraphs[0]
    for text, setting in [
        ("About 10", {"i": "1"}),
        ("6", {"baseline": "30000"}),
        (" not", {"strike": "sngStrike"}),
    ]:
        (run := paragraph.add_run()).text = text
        run.font._element.attrib.update(setting)
    slide.notes_slide.notes_text_frame.text = "Say that it is a guess."

    page = parse(saved(deck))

    assert [(line, place_of(page, line)) for line in page.text.split("\n")] == [
        ("Plans", "slide 1"),
        ("Costs", "slide 3"),
        ("About 10^6", "slide 3"),
        ("Say that it is a guess.", "slide 3, notes"),
    ]
    assert list(map(str, page.unread)) == ["slide 2: it is hidden"]


def test_a_book_is_read_in_the_order_of_its_spine_with_its_styles():
    page = parse(
        zipped(
            {
                "META-INF/container.xml": '<c><rootfile full-path="b/book.opf"/></c>',
                "b/book.opf": """<p><title>Pumps</title><item id="a" href="a.xhtml"/>
                    <item id="z" href="z%201.xhtml"/>
                    <itemref idref="z"/><itemref idref="a"/></p>""",
                "b/s.css": ".old { text-decoration: line-through }",
                "b/a.xhtml": "<p>It is <span class='old'>not </span>cheap.</p>",
                "b/z 1.xhtml": "<html><head><title/></head><body><h2>First</h2></body></html>",
            }
        )
    )
    assert (page.title, page.text) == ("Pumps", "First\nIt is cheap.")
    assert place_of(page, "cheap") == "section 2"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (saved(docx.Document())[:-30], "corrupt"),
        (zipped({"word/document.xml": "<a>"}), "corrupt"),
        (zipped({"notes.txt": "Text."}), "an archive"),
        (DOC.read_bytes()[:2000], "corrupt"),
        (
            zipped(
                {
                    "mimetype": "application/vnd.oasis.opendocument.text",
                    "META-INF/manifest.xml": "<m><encryption-data/></m>",
                }
            ),
            "encrypted",
        ),
    ],
    ids=["cut zip", "bad xml", "other zip", "cut doc", "locked odt"],
)
def test_an_unreadable_file_names_its_cause(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(Unreadable, match="unpacks to more than"):
        parse(word(lease_in_word))
