"""Small files of each format, made in memory."""

import io
import zipfile

import docx
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

PARAGRAPHS = (
    "Heat pumps move heat rather than make it, which is why they deliver three to four units of "
    "warmth for each unit of electricity that they draw from the grid.",
    "In a trial of 742 homes, the median bill fell by 31% in the first winter, although the oldest "
    "houses needed larger radiators before they saw any saving at all.",
)
BODY = "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)


def html(body=BODY, head="<title>Heat pumps</title>"):
    return f"<!DOCTYPE html><html><head>{head}</head><body><article>{body}</article></body></html>"


def pdf(*pages, info="", encrypted=False):
    """Each page is a list of lines."""
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< {info} >>",
    ]
    for lines in pages:
        stream = f"BT /F 10 Tf 14 TL 50 750 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            " /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >>"
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"/Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {lock if encrypted else ''}"
    return f"{text}{table}trailer\n<< {trailer} >>\nstartxref\n{len(text)}\n%%EOF".encode()


def drawn(*pages):
    """A PDF. Each page is a function that draws on reportlab's canvas."""
    canvas = Canvas(file := io.BytesIO(), pagesize=(612, 792))
    canvas.setTitle("")
    for draw in pages:
        canvas.setFont("Helvetica", 10)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def picture(*lines):
    """Pillow's, of black text on white. OCR would blow a thin strip up, and take far longer."""
    image = Image.new("RGB", (900, 750), "white")
    for at, line in enumerate(lines):
        ImageDraw.Draw(image).text((30, 40 + 50 * at), line, "black", ImageFont.load_default(30))
    return image


def saved(document, *arguments):
    document.save(file := io.BytesIO(), *arguments)
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def opendocument(kind, body, styles="", master=""):
    names = ("office", "text", "table", "style")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in names)
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:document-content {spaces}><office:automatic-styles>{styles}"
            f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
            "</office:body></office:document-content>",
            "styles.xml": f"<office:document-styles {spaces}><office:master-styles>{master}"
            "</office:master-styles></office:document-styles>",
        }
    )


def word(fill):
    """A DOCX file, after `fill` has written into python-docx's empty document."""
    fill(document := docx.Document())
    return saved(document)
