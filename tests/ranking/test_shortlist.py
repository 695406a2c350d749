from briefwire.ranking import page, shortlist
from briefwire.schemas.page import Page


def test_of_a_very_long_page_the_lines_with_the_rarest_words_are_ranked(monkeypatch):
    monkeypatch.setattr(page, "LONGEST_RANKED", 1000)
    monkeypatch.setattr(shortlist, "_MOST_LINES", 3)
    rows = [f"Customer: {number} | Ordered: 5 pumps" for number in range(100, 400)]
    long = Page(text="\n".join(rows))

    ranked = page.RankedPage(long, "en", "What did customer 342 order?")

    assert [long.text[slice(*one.span)] for one in ranked.sentences] == [*rows[:2], rows[242]]
