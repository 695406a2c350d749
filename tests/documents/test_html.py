from datetime import date

import pytest

from briefwire.documents.walls import Blank
from briefwire.errors import Unreadable
from briefwire.text.dates import stated_date
from tests.support.files import BODY, PARAGRAPHS, html
from tests.support.reading import lines, parse


def test_the_main_text_is_kept_with_title_and_author():
    page = parse(
        "<html><head><title>Heat pumps</title><meta name=author content='Ann Lee'></head><body>"
        f"<nav><a href=/>Home</a></nav><article>{BODY}<h2>Set-up</h2><ul><li>One <b>step</b></li>"
        "<li>Another</li></ul><pre>if cold:\n    heat()</pre></article><footer>Jobs</footer>"
    )
    assert (page.title, page.author) == ("Heat pumps", "Ann Lee")
    assert page.text.split("\n") == [
        *(*PARAGRAPHS, "Set-up", "One step", "Another", "if cold:", "    heat()")
    ]


@pytest.mark.parametrize("page", ["<html><body>{}", html("{}")])
def test_a_very_short_page_keeps_its_blocks(page):
    body = "<h1>Pumps</h1><p>They save 31%.</p><h2>Costs</h2><ul><li>Low</li><li>Fixed</li></ul>"
    assert lines(page.format(body)) == ["Pumps", "They save 31%.", "Costs", "Low", "Fixed"]


def test_a_fragment_is_read():
    assert lines("<p>Only\nthis.</p>") == ["Only this."]


def test_an_exponent_does_not_become_a_digit():
    assert "10^6 cells" in parse(html(f"{BODY}<p>We counted 10<sup>6</sup> cells.</p>")).text


def test_rows_carry_the_headers_and_cells_that_span_them():
    table = """<table><tr><th rowspan=2>Model<th colspan=2>Price<tr><th>2023<th>2024
        <tr><td rowspan=2>A<td>10<td>12<tr><td><td>14</table>"""
    assert lines(html(BODY + table))[2:] == [
        "Model: A | Price 2023: 10 | Price 2024: 12",
        "Model: A | Price 2024: 14",
    ]


def test_a_table_of_keys_and_values_has_no_header():
    table = "<table><tr><th>Founded<td>1998<tr><th>Staff<td>40</table>"
    assert lines(html(BODY + table))[2:] == ["Founded | 1998", "Staff | 40"]


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("<meta property='article:published_time' content='2024-03-05T09:00:00Z'>", ""),
        ("<meta name='citation_date' content='2024/03/05'>", ""),
        ('<script type="application/ld+json">{"datePublished": "2024-03-05"}</script>', ""),
        ("", "<h1>Pumps</h1><time datetime='2024-03-05'>Tuesday</time>"),
        ("", "<h1>Pumps</h1><span class='date'>5 March 2024</span>"),
        ("", "<p class='byline'>By Ann Lee, March 5th, 2024</p>"),
    ],
)
def test_a_stated_date_is_kept(head, body):
    assert parse(html(body + BODY, head)).published == date(2024, 3, 5)


def test_no_date_is_guessed():
    head = "<meta name=copyrightYear content=2021><meta name=citation_date content=2020>"
    body = (
        f"<h1>Pumps</h1>{BODY}<p>The law changed on 2019-05-04.</p><img src=/2018/02/03/a.png>"
        "<aside><time datetime=2022-01-01>Another story</time></aside><footer>© 2023</footer>"
    )
    assert parse(html(body, head)).published is None


@pytest.mark.parametrize("text", ["01/02/2024", "March 2024", "2024-02-31", "0001-01-01"])
def test_an_ambiguous_partial_or_impossible_date_is_none(text):
    assert stated_date(text) is None


WALLS = [
    ("consent", "We use cookies to improve our site. You can change your choices at any time."),
    ("consent", "Wir verwenden Cookies, um Ihre Erfahrung zu verbessern. Alle akzeptieren."),
    ("paywall", f"{PARAGRAPHS[0]} Subscribe to continue reading. Already a subscriber? Sign in."),
    ("paywall", "Cet article est réservé aux abonnés."),
    ("blocks automated", "Verify you are human by completing the action below. Ray ID: 8f2a"),
    ("JavaScript", "You need to enable JavaScript to run this app."),
]


@pytest.mark.parametrize(("reason", "text"), WALLS)
def test_a_fetched_wall_is_set_aside_but_a_document_is_not(reason, text):
    with pytest.raises(Unreadable, match=reason) as caught:
        parse(html(f"<p>{text}</p>"), fetched=True)
    assert isinstance(caught.value, Blank) == (reason == "JavaScript")
    assert parse(html(f"<p>{text}</p>")).text == text


def test_a_block_page_is_known_by_its_title():
    with pytest.raises(Unreadable, match="blocks automated"):
        parse(html("<p>Error 18.2f</p>", "<title>Access Denied</title>"), fetched=True)


@pytest.mark.parametrize(
    "text",
    [
        "This recipe does not contain nuts. The cookies keep for a week.",
        "Banners that say “We use cookies” do not amount to consent to cookies, the court held.",
        "The paywall raised subscriptions by 12%. Access denied errors fell.",
        f"{' '.join(PARAGRAPHS)} We use cookies on this site.",
        f"{' '.join(PARAGRAPHS * 2)} Subscribe to read the full archive.",
    ],
)
def test_an_article_that_only_mentions_such_things_is_read(text):
    assert parse(html(f"<p>{text}</p>"), fetched=True).text == text
