from datetime import date
from email.message import EmailMessage

from tests.support.files import pdf
from tests.support.reading import parse, place_of


def message(subject, text, **how):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "Åsa Lee <asa@example.org>"
    mail["Date"] = "Tue, 5 Mar 2024 09:00:00 +0100"
    mail.set_content(text, **how)
    return mail


def test_a_message_is_decoded_and_has_its_subject_sender_and_date():
    text = "The boiler will cost £12,500 including fitting. " * 3
    mail = message("Preis für", text, cte="quoted-printable", charset="cp1252")
    page = parse(mail.as_bytes())
    assert page.text.endswith(text.strip())
    assert (page.title, page.author) == ("Preis für", "Åsa Lee <asa@example.org>")
    assert page.published == date(2024, 3, 5)


def test_the_version_that_shows_what_is_struck_is_the_one_read():
    mail = message("Offer", "It costs 90 70.")
    mail.add_alternative("<p>It costs <s>90</s> 70.</p>", subtype="html")
    page = parse(mail.as_bytes())
    assert page.text.endswith("\nIt costs 70.") and "90" not in page.text


def test_attachments_are_cited_by_name_and_one_that_cannot_be_read_is_listed():
    mail = message("Offer", "See the files.")
    mail.add_attachment(pdf(["One."], ["It is 40 metres."]), "application", "pdf", filename="a.pdf")
    mail.add_attachment(b"\x1f\x8b", "application", "gzip", filename="b.gz")
    mail.add_attachment(message("Earlier", "It was 30 metres."))
    page = parse(mail.as_bytes())
    assert place_of(page, "40 metres") == "a.pdf, p. 2"
    assert place_of(page, "30 metres") == "attachment"
    assert list(map(str, page.unread)) == ["b.gz: it is an archive; unpack it first"]
