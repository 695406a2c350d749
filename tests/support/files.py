"""Small files of each format, made in memory."""

import io

import docx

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


def word(fill):
    """A DOCX file, after `fill` has written into python-docx's empty document."""
    document, file = docx.Document(), io.BytesIO()
    fill(document)
    document.save(file)
    return file.getvalue()
