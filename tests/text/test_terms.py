import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from briefwire.ranking.abbreviations import spelled_out
from briefwire.text.language import guess_language
from briefwire.text.terms import keywords, terms
from briefwire.text.tokens import count_tokens


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "The PRICES of batteries", "price battery"),
        ("en", "ﬁnance in Zürich, ＡＢＣ", "finance Zurich abc"),
        ("de", "die Häuser der Straßen", "Haus Strasse"),
        ("pt-BR", "os preços", "preço"),
        ("vi", "giá của điện", unicodedata.normalize("NFD", "giá điện")),
        ("xx", "the servers", "server"),
    ],
)
def test_forms_of_a_word_give_the_same_terms(language, one, other):
    assert terms(one, language) == terms(other, language) != []


def test_unspaced_scripts_are_indexed_in_pairs():
    assert terms("电池寿命GPU", "zh") == ["电池", "池寿", "寿命", "gpu"]
    assert set(terms("人口", "ja")) < set(terms("東京の人口は多い", "ja"))


def test_versions_names_and_vowel_signs_stay_whole():
    assert terms("C++ and C# in 3.11.") == ["c++", "c#", "3.11"]
    assert len(terms("हिन्दी भाषा", "hi")) == 2


def test_threads_get_the_same_terms():
    texts = [" ".join(f"Wort{n}x{k}ungen" for k in range(300)) for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda text: terms(text, "de"), texts))
    assert [stems[-1][:10] for stems in found] == [f"wort{n}x299u" for n in range(8)]


def test_keywords_keep_their_spelling_and_order():
    assert keywords("What does the WHO say of Vaccines, and vaccines?", "en", 9) == [
        "WHO",
        "say",
        "Vaccines",
    ]
    assert keywords("東京の人口は", "ja", 1) == ["東京"]


@given(st.text(), st.text(), st.sampled_from(["en", "de", "vi", "zh", "tr", ""]))
def test_terms_of_joined_texts_are_the_terms_of_each(a, b, language):
    found = terms(f"{a} {b}", language)
    assert found == terms(a, language) + terms(b, language)
    assert all(term and term == "".join(term.split()) for term in found)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wie hoch ist die Miete in Berlin?", "de"),
        ("Quel est le prix du gaz ?", "fr"),
        ("¿Cuál es el precio de la luz?", "es"),
        ("Giá vàng hôm nay", "vi"),
        ("Thị trường xe điện ở Việt Nam", "vi"),
        ("Kubernetes的优点", "zh"),
        ("東京の人口は何人ですか", "ja"),
        ("전기차 배터리", "ko"),
        ("Цены на нефть", "ru"),
        ("Los Angeles to Las Vegas rail", "en"),
        ("MIT Zürich", "en"),
        ("What does 道 mean in philosophy?", "en"),
        ("", "en"),
    ],
)
def test_language_is_guessed(text, language):
    assert guess_language(text) == language


def test_other_scripts_cost_more_tokens():
    assert [count_tokens(letter * 40) for letter in ("", "a", "я", "字")] == [0, 10, 25, 40]


@given(st.text(), st.text())
def test_parts_never_cost_less_than_their_whole(a, b):
    assert count_tokens(a) <= count_tokens(a + b) <= count_tokens(a) + count_tokens(b)


def test_abbreviations_are_found_only_where_they_are_spelled_out():
    text = "Real gross domestic product (GDP) rose in Paris (France) and at home (XYZ)."
    assert spelled_out(text, "en") == {"gdp": terms("gross domestic product GDP")}
